import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withoutOverlays } from '../tests/support/old-bubblewrap';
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
  const checking = (seats: string, command: string): Subject =>
    cli(world, 'attempt', '--agents', seats, '--no-judge', '--check', command, 'hello');
  const measure = async (name: string, seats: string, target: number): Promise<void> => {
    const { bare, full } = await compare(3, {
      bare: checking(seats, 'true'),
      full() {
        renameSync(aside, installed);
        const check = 'test -e node_modules/999/49.js && mkdir node_modules/.temp';
        return checking(seats, check)().finally(() => renameSync(installed, aside));
      },
    });
    report(name, full.ms - bare.ms, ' ms', target, `${full.ms.toFixed(0)} ms against ${bare.ms.toFixed(0)} ms`);
  };
  await measure('What a node_modules of 50,000 files adds to an attempt', 'claude', 1000);
  const { PATH } = world.env;
  world.env.PATH = withoutOverlays(world);
  await measure('The same without overlays, with four checks', 'claude,claude,claude', 5000);
  world.env.PATH = PATH;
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
