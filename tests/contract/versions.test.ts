// What must be so on every supported version of a vendor, also on one that is refused for writing.

import { describe, expect, test } from 'vitest';
import { VENDORS } from '../../src/agents';
import { HABITS, playHabit } from '../../src/testbed/habits';
import { parseVersion, supports } from '../../src/transports/process/version';
import { json, requestsOf } from '../support/fake';
import { toolsFor } from '../support/tools';
import { createWorld } from '../support/world';

// A standby vendor has a file of its own.
const USUAL = VENDORS.filter(({ vendor }) => !vendor.standby);

describe.concurrent.each(USUAL.map(({ name, vendor }) => [name, vendor.release] as const))(
  'the installed %s',
  (name, release) => {
    test('reads and answers in read-only and in inherit, and writes or is refused', async () => {
      const world = await createWorld(
        playHabit((request) => HABITS.remarksFirst('An answer.', toolsFor(request)), true),
      );
      for (const access of ['read-only', 'inherit']) {
        expect(await json(world, ['ask', '-m', name, '--access', access, 'go'])).toMatchObject({
          code: 0,
          answer: 'An answer.',
        });
        expect(requestsOf(world).at(-1).toolResults[0]).toContain('a + b');
      }
      const version = parseVersion(release, (await world.run(name, ['--version'])).stdout);
      const { error } = await json(world, ['ask', '-m', name, '--access', 'workspace-write', 'go']);
      expect(error?.code).toBe(supports(release, version, 'workspace-write') ? undefined : 'unsupported_version');
    });
  },
);

// doctor.test.ts runs them on the pinned versions.
if (process.env.TEST_VENDOR_BIN)
  test('every scenario holds, or its access is refused', { timeout: 400_000 }, async () => {
    const { scenarios, code } = await json(await createWorld(), ['doctor', '--verify'], { limitMs: 380_000 });
    expect(scenarios.filter(({ verdict }) => verdict !== 'holds' && verdict !== 'refused')).toEqual([]);
    expect(code).toBe(0);
  });
