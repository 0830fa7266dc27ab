import { describe, expect, test, vi } from 'vitest';
import { callsIn, fake, fakeWorld, json, nothingLeftIn, PATIENTLY, readIn } from '../support/fake';
import { GATED, list, open } from './support';

describe.concurrent('retry', () => {
  test.each(['SIGINT', 'SIGKILL'])('after %s makes only the missing calls', async (signal) => {
    const world = await fakeWorld(GATED);
    const { child, done } = world.startCli(['panel', '--agents', 'claude:a,claude:slow', '-o', 'out.md', 'go']);
    await vi.waitFor(
      () =>
        expect([readIn(world, 'out.md'), callsIn(world).length]).toEqual([
          expect.stringContaining('The answer of a'),
          2,
        ]),
      PATIENTLY,
    );
    const [{ id }] = await list(world);
    expect((await world.cli(['runs', 'retry', id])).stderr).toContain('still running');
    child.kill(signal);
    await done;
    await nothingLeftIn(world);
    open(world);
    expect(await world.cli(['runs', 'retry', id])).toMatchObject({ code: 0, stdout: 'SYNTHESIS\n' });
    expect(
      callsIn(world)
        .slice(2)
        .map(({ model }) => model),
    ).toEqual(['slow', 'a']);
    expect(readIn(world, 'out.md')).toMatch(/SYNTHESIS[\s\S]*answer of a[\s\S]*answer of slow/);
    expect((await world.cli(['runs', 'retry', id])).stdout).toBe('SYNTHESIS\n');
    expect(callsIn(world)).toHaveLength(4);
  });

  test('after a failed seat also repeats what depended on it, and keeps the record of both', async () => {
    const world = await fakeWorld(GATED);
    const first = await json(world, ['debate', '--agents', 'claude:a,claude:flaky', '--rounds', '2', 'go']);
    expect([first.code, first.calls.length]).toEqual([4, 5]);
    open(world);
    const second = await json(world, ['runs', 'retry', first.id]);
    expect(second).toMatchObject({ code: 0, warnings: [] });
    expect(second.calls.slice(5).map(({ model, step, round }) => `${model} ${step} ${round}`)).toEqual([
      'flaky turn 1',
      'a turn 2',
      'flaky turn 2',
      'a synthesis 2',
    ]);
    expect((await world.cli(['runs', 'show', first.id])).stdout).not.toContain('overloaded');
  });

  test('of a run that met its quorum asks the seat that failed, and pays for nothing else if it fails again', async () => {
    const world = await fakeWorld(GATED);
    const { id } = await json(world, ['panel', '--agents', 'claude:a,claude:flaky', '--quorum', '1', 'go']);
    expect(await json(world, ['runs', 'retry', id])).toMatchObject({ code: 0, answer: 'SYNTHESIS' });
    open(world);
    expect(await json(world, ['runs', 'retry', id])).toMatchObject({ code: 0, warnings: [] });
    expect(
      callsIn(world)
        .slice(3)
        .map(({ model }) => model),
    ).toEqual(['flaky', 'flaky', 'a']);
  });

  test('that is stopped keeps the turns that it has not replaced, also for a follow-up', async () => {
    const world = await fakeWorld(GATED);
    const { id } = await json(world, 'debate --agents claude:a,claude:flaky --rounds 2 -o out.md go'.split(' '));
    fake(
      world,
      "read(); if (model === 'flaky') return answer('A NEW OPENING'); process.kill(process.ppid, 'SIGINT'); stay();",
    );
    expect((await world.cli(['runs', 'retry', id])).code).toBe(130);
    expect(readIn(world, 'out.md')).toMatch(
      /A NEW OPENING[\s\S]*earlier attempt\s+### Round 2: `claude:a`[\s\S]*SYNTHESIS/,
    );
    fake(world, GATED);
    const { calls } = await json(world, ['debate', '-c', '--rounds', '1']);
    expect(calls[0].round).toBe(3);
  });

  test('takes a longer time limit', async () => {
    const world = await fakeWorld("await sleep(1500); answer('late');");
    const { id, code } = await json(world, ['ask', '--timeout', '0.5', 'go']);
    expect([code, (await world.cli(['runs', 'retry', id])).code]).toEqual([124, 124]);
    expect((await world.cli(['runs', 'retry', id, '--timeout', '1m'])).stdout).toBe('late\n');
  });

  test('of a run that could write needs --access again', async () => {
    const world = await fakeWorld(GATED);
    const { id } = await json(world, ['ask', '-m', 'claude:flaky', '--access', 'workspace-write', 'go']);
    open(world);
    expect(await world.cli(['runs', 'retry', id])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--access workspace-write'),
    });
    expect((await world.cli(['runs', 'retry', id, '--access', 'workspace-write'])).code).toBe(0);
    expect(callsIn(world).map(({ access }) => access)).toEqual(['workspace-write', 'workspace-write']);
  });
});
