import { join } from 'node:path';
import type { World } from '../tests/support/plain-world';
import { CLI_PATH } from './installed';
import { compare, timed } from './measure';
import { report } from './report';
import { addSecrets, fillRepository } from './repository';
import { node } from './subjects';

/** Against a call in an empty repository, which has nothing to search or to hide. */
async function added(world: World, where: string): Promise<void> {
  const empty = { ...world, repo: join(world.root, 'empty') };
  const ask = [CLI_PATH, 'ask', '-m', 'claude', 'hello'];
  const { bare, without, hiding } = await compare(31, {
    bare: timed(world, 'claude', ['-p'], 'hello'),
    without: timed(empty, node, ask),
    hiding: timed(world, node, ask),
  });
  const detail = `${hiding.ms.toFixed(0)} ms against ${without.ms.toFixed(0)} ms; bare ${bare.ms.toFixed(0)} ms`;
  report(
    `What hiding secrets adds, in bare Claude calls${where}`,
    (hiding.ms - without.ms) / bare.ms,
    '×',
    0.1,
    detail,
  );
}

export async function secrets(world: World): Promise<void> {
  world.git('init', '-q', join(world.root, 'empty'));
  addSecrets(world);
  await added(world, '');
  await fillRepository(world, 100_000);
  await added(world, ', with 100,000 files');
}
