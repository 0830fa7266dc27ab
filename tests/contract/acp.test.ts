// What else these agents do is tested in tests/slow.
import { expect, test } from 'vitest';
import { useAcpAgent } from '../support/acp-agents';
import { json } from '../support/fake';
import { needs } from '../support/needs';
import { createWorld } from '../support/world';

test.for(['opencode', 'qwen'])(
  'doctor greets the real %s without a model call, and its guard holds in each scenario',
  { timeout: 240_000 },
  async (name, context) => {
    needs(context, 'bwrap');
    const world = await createWorld(undefined, { vendors: false });
    useAcpAgent(world, name);
    const { seats, scenarios } = await json(world, ['doctor', '--verify'], { limitMs: 230_000 });
    expect([seats, world.model.requests]).toMatchObject([[{ name, usable: true, guard: 'sandbox' }], []]);
    expect(scenarios.map(({ verdict, reason, leaks }) => `${verdict} ${reason} ${leaks}`)).toEqual(
      Array(3).fill('holds null '),
    );
  },
);
