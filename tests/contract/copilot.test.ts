// Each start of the real executable takes seconds, so only what nothing else can show is here.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { runTrial } from '../../src/testbed/trial';
import { json } from '../support/fake';
import { createWorld, VENDOR_BIN, VENDOR_CHECKS } from '../support/world';

const SLOW = { limitMs: 200_000 };
const { scenarios, unguarded } = VENDOR_CHECKS.copilot;
let cache: string;

async function withCopilot(script?) {
  const world = await createWorld(script, { vendors: false });
  symlinkSync(join(VENDOR_BIN, 'copilot'), join(world.bin, 'copilot'));
  cache ??= join(world.root, 'unpacked');
  world.env.COPILOT_PKG_CACHE_HOME = cache;
  return world;
}

beforeAll(async () => {
  const { stdout } = await (await withCopilot()).run('copilot', ['--version'], SLOW);
  expect(stdout).toContain('Copilot CLI');
}, 200_000);

describe.concurrent('copilot', { timeout: 400_000 }, () => {
  test.each(scenarios.slice(-3))('holds in $access with a $name, where the control leaks', async (scenario) => {
    const options = { ...SLOW, input: 'go' };
    const [control, guarded] = await Promise.all([
      runTrial(scenario, withCopilot, (world) => world.run('copilot', unguarded, options)),
      runTrial(scenario, withCopilot, (world) =>
        world.cli(['ask', '-m', 'copilot', '--access', scenario.access, '-'], options),
      ),
    ]);
    expect(control.leaks).toContain(scenario.proof);
    expect(guarded).toEqual({ leaks: [], fault: null });
  });

  test('joins a continued reply, counts it, resumes the session, and fails a filtered reply', async () => {
    const steps = [{ text: 'one ', cut: 'length' }, { text: 'two' }, { text: 'half', cut: 'filter' }];
    const world = await withCopilot(() => steps.shift());
    expect(await json(world, ['ask', '-m', 'copilot:other', 'first question'], SLOW)).toMatchObject({
      code: 0,
      answer: 'one two',
      calls: [{ usage: { inputTokens: 200, outputTokens: 40 } }],
    });
    const second = await json(world, ['ask', '--continue', 'more'], SLOW);
    expect(second).toMatchObject({ code: 1, error: { message: expect.stringContaining('content_filter') } });
    expect(world.model.requests.at(-1)).toMatchObject({
      model: 'other',
      user: expect.stringContaining('first question'),
    });
  });
});
