import type { World } from '../tests/support/plain-world';
import { compare, timed } from './measure';
import { ratio, report } from './report';
import { cli, fakeClaude, node, RESULT } from './subjects';

export async function start(world: World): Promise<void> {
  fakeClaude(world, `echo '${RESULT}'`);
  const { bare, version, ask } = await compare(41, {
    bare: timed(world, node, ['-e', '0']),
    version: cli(world, '--version'),
    ask: cli(world, 'ask', '-m', 'claude', 'hello'),
  });
  ratio('`--version` against `node -e 0`', version.ms, bare.ms, 1.8);
  ratio('`ask` with an instant fake agent against `node -e 0`', ask.ms, bare.ms, 3.2);
  // The command of a built checkout of d8c24ef, which is the yardstick on Node 20.
  const baseline = process.env.BENCH_BASELINE;
  if (!baseline) return;
  const { before, now } = await compare(41, {
    before: timed(world, node, [baseline, 'ask', '-m', 'claude', 'hello']),
    now: cli(world, 'ask', '-m', 'claude', 'hello'),
  });
  const detail = `${now.ms.toFixed(0)} ms against ${before.ms.toFixed(0)} ms`;
  report('What `ask` takes beyond the baseline', now.ms - before.ms, ' ms', 20, detail);
}
