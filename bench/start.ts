import { join } from 'node:path';
import { put, type World } from '../tests/support/plain-world';
import { compare, timed } from './measure';
import { against, ratio, report } from './report';
import { cli, fakeClaude, node, RESULT } from './subjects';

export async function start(world: World): Promise<void> {
  fakeClaude(world, `echo '${RESULT}'`);
  put(world.home, {
    'config.yaml': 'defaults: { timeout: 10m }\nprofiles:\n  careful: { extends: claude, effort: high }\n',
  });
  const { bare, version, ask, configured } = await compare(41, {
    bare: timed(world, node, ['-e', '0']),
    version: cli(world, '--version'),
    ask: cli(world, 'ask', '-m', 'claude', 'hello'),
    configured: cli(world, 'ask', '-m', 'claude', '--config', join(world.home, 'config.yaml'), 'hello'),
  });
  ratio('`--version` against `node -e 0`', version.ms, bare.ms, 1.8);
  ratio('`ask` with an instant fake agent against `node -e 0`', ask.ms, bare.ms, 3.2);
  report('What an unchanged configuration adds', configured.ms - ask.ms, ' ms', 10, against(configured.ms, ask.ms));
}
