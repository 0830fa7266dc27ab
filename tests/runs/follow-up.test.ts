import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { callsIn, configure, fake, fakeWorld, json, runsFolderOf, shell } from '../support/fake';

describe.concurrent('follow-ups without sessions replay the text', () => {
  const counting = async () => {
    const world = await fakeWorld();
    fake(
      world,
      "const prompt = read(); console.log(prompt.includes('Write the synthesis') ? 'SYNTHESIS' : 'REPLY of ' + args[0] + ', long enough to count as a turn.');",
      'local',
    );
    configure(
      world,
      'profiles:\n  one: { command: [local, one], access: { read-only: [], workspace-write: [] } }\n  two: { command: [local, two], access: { read-only: [] } }',
    );
    return world;
  };

  test('ask, which never inherits access', async () => {
    const world = await counting();
    await world.cli(['ask', '-m', 'one', '--access', 'workspace-write', 'FIRST']);
    await world.cli(['ask', '-c', 'SECOND']);
    await world.cli(['ask', '-c', 'THIRD']);
    expect(callsIn(world)[2]).toMatchObject({
      access: 'read-only',
      prompt: expect.stringMatching(/FIRST[\s\S]*REPLY[\s\S]*SECOND[\s\S]*REPLY[\s\S]*THIRD/),
    });
    expect((await world.cli(['ask', '-c', '--cwd', world.home, 'elsewhere'])).code).toBe(2);
  });

  test('panel, also once the earlier run is gone', async () => {
    const world = await counting();
    const { id } = await json(world, ['panel', '--agents', 'one,two', 'FIRST']);
    const next = await json(world, ['panel', '--run', id, 'SECOND'], { cwd: world.home });
    expect(next).toMatchObject({ code: 0, cwd: world.repo });
    const { prompt } = callsIn(world).findLast(({ args }) => args[0] === 'two');
    expect(prompt).toMatch(/FIRST[\s\S]*REPLY of two[\s\S]*SYNTHESIS[\s\S]*SECOND/);
    expect(prompt).not.toContain('REPLY of one');
    await shell(world, `rm -r '${join(runsFolderOf(world), id)}'`);
    expect((await world.cli(['runs', 'show', next.id])).stdout).toMatch(/SECOND[\s\S]*FIRST/);
  });

  test('debate, which adds rounds', async () => {
    const world = await counting();
    await world.cli(['debate', '--agents', 'one,two', '--rounds', '2', 'FIRST']);
    const { calls } = await json(world, ['debate', '--continue', '--rounds', '1']);
    expect(calls.map(({ step, round }) => `${step} ${round}`)).toEqual(['turn 3', 'turn 3', 'synthesis 3']);
    expect(
      callsIn(world)
        .slice(5)
        .map(({ prompt }) => [prompt.includes('FIRST'), prompt.match(/REPLY/g).length]),
    ).toEqual([
      [true, 4],
      [true, 5],
      [true, 6],
    ]);
  });
});
