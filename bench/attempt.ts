import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { put, type World } from '../tests/support/plain-world';
import { compare, type Subject, timed } from './measure';
import { ratio, report } from './report';
import { cli, fakeClaude, RESULT } from './subjects';

async function installedFiles(world: World): Promise<void> {
  fakeClaude(world, `echo $$ > change; echo '${RESULT}'`);
  put(world.repo, { '.gitignore': 'node_modules\n' });
  const [aside, installed] = [join(world.root, 'node_modules'), join(world.repo, 'node_modules')];
  for (let name = 0; name < 1000; name++) {
    mkdirSync(join(aside, `${name}`), { recursive: true });
    for (let file = 0; file < 50; file++) writeFileSync(join(aside, `${name}/${file}.js`), '');
  }
  const checking = (command: string): Subject =>
    cli(world, 'attempt', '--agents', 'claude', '--check', command, 'hello');
  const { bare, full } = await compare(3, {
    bare: checking('true'),
    full() {
      renameSync(aside, installed);
      return checking('test -e node_modules/999/49.js')().finally(() => renameSync(installed, aside));
    },
  });
  const detail = `${full.ms.toFixed(0)} ms against ${bare.ms.toFixed(0)} ms`;
  report('What a node_modules of 50,000 files adds to an attempt', full.ms - bare.ms, ' ms', 1000, detail);
}

export async function attempt(world: World): Promise<void> {
  fakeClaude(world, `sleep 5; echo $$ > change; echo '${RESULT}'`);
  const { one, three } = await compare(3, {
    one: timed(world, 'claude', [], 'hello'),
    three: cli(world, 'attempt', '--agents', 'claude,claude,claude', '--check', 'true', '--no-judge', 'hello'),
  });
  ratio('An attempt by 3 seats of 5 s, with a sandboxed check, against one bare seat', three.ms, one.ms, 1.3);
  await installedFiles(world);
}
