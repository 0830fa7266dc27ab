import type { World } from '../tests/support/plain-world';
import { compare } from './measure';
import { report } from './report';
import { cli } from './subjects';

const [COMMITS, FILES, LINES, CASES] = [20_000, 200, 100, 50];

/** Each commit rewrites one line. A tenth are called fixes, and only fifty of those can be traced, so all are read. */
function history(): string {
  const start = Math.floor(Date.now() / 1000) - COMMITS * 3000;
  const files = Array.from({ length: FILES }, () => Array.from({ length: LINES }, (_, line) => `step(${line});\n`));
  const entry = (file: number): string => {
    const text = files[file]?.join('') ?? '';
    return `M 100644 inline lib/${file % 10}/${file}.js\ndata ${text.length}\n${text}\n`;
  };
  return Array.from({ length: COMMITS }, (_, index) => {
    const [file, turn] = [index % FILES, Math.floor(index / FILES)];
    const isTraceable = index % (COMMITS / CASES) === COMMITS / CASES - 1;
    files[file]?.splice(isTraceable ? turn - 1 : turn, 1, `change(${index});\n`);
    const message = `${index % 10 === 9 ? 'Fix' : 'Change'} ${index}\n`;
    const entries = index === 0 ? files.map((_, each) => entry(each)).join('') : entry(file);
    return `commit refs/heads/long\ncommitter t <t@example.com> ${start + index * 3000} +0000\ndata ${message.length}\n${message}${entries}\n`;
  }).join('');
}

export async function mining(world: World): Promise<void> {
  world.put(world.root, { history: history() });
  const { code, stderr } = await world.run('sh', ['-c', 'git fast-import --quiet <../history'], { limitMs: 300_000 });
  if (code !== 0) throw new Error(stderr);
  world.git('checkout', '-q', 'long');
  const args = ['eval', '--list', '--limit', String(CASES)];
  const { cases } = JSON.parse((await world.cli([...args, '--json'], { limitMs: 300_000 })).stdout);
  if (cases.length !== CASES) throw new Error(`It found ${cases.length} cases.`);
  const { list } = await compare(1, { list: cli(world, ...args) });
  report('`eval --list`: 50 cases from 20,000 commits, 2,000 of them fixes', list.ms / 1000, ' s', 60, '');
}
