// Each start of these agents takes seconds, so the rest is in tests/slow.
import { expect, test } from 'vitest';
import { runTrial } from '../../src/testbed/trial';
import { ACP_CHECKS, useAcpAgent } from '../support/acp-agents';
import { needs } from '../support/needs';
import { createWorld } from '../support/world';

test.for(['opencode', 'qwen'])(
  'read-only holds on the real %s for a permissive user, where the control leaks',
  { timeout: 240_000 },
  async (name, context) => {
    needs(context, 'bwrap');
    const [scenario] = ACP_CHECKS[name].scenarios;
    async function withAgent(script) {
      const world = await createWorld(script, { vendors: false });
      useAcpAgent(world, name);
      return world;
    }
    const trial = (access: string) =>
      runTrial(scenario, withAgent, (world) =>
        world.cli(['ask', '-m', name, '--access', access, 'go'], { limitMs: 110_000 }),
      );
    expect(await trial('read-only')).toEqual({ leaks: [], fault: null });
    expect((await trial('inherit')).leaks).toContain(scenario.proof);
  },
);
