import { describe, expect, test } from 'vitest';
import { callsIn, fakeWorld, json } from '../support/fake';
import { put } from '../support/world';

const ANSWER = 'It is wrong at src/cart.js:1, and at src/cart.js:2210 as well.';
const FAILURE = '"src/cart.js:2210" (the file has 1 line)';
const cited = (seat) => [
  { seat, path: 'src/cart.js', line: 1, status: 'found' },
  { seat, path: 'src/cart.js', line: 2210, status: 'missing' },
];

async function citingWorld() {
  const world = await fakeWorld(`if (!/Write the synthesis/.test(read())) answer(${JSON.stringify(ANSWER)});
else if (fs.existsSync('broken')) fail('Down.');
else answer('See src/ghost.js:4.');`);
  put(world.repo, { 'src/cart.js': 'ORIGINAL\n' });
  return world;
}

describe.concurrent('citations', () => {
  test('a detached ask warns, keeps its answer, and its page has the lines as they were', async () => {
    const world = await citingWorld();
    await world.cli(['ask', '-m', 'claude', '--detach', 'Q']);
    const result = await json(world, ['runs', 'watch', 'last']);
    expect(result).toMatchObject({ code: 0, answer: ANSWER, citations: cited('claude') });
    expect(result.warnings).toEqual([
      '1 citation in the answer of claude failed: src/cart.js:2210 (the file has 1 line).',
    ]);
    put(world.repo, { 'src/cart.js': 'EDITED\n' });
    const { stdout } = await world.cli(['runs', 'show', 'last', '--format', 'html']);
    expect(stdout).toContain('ORIGINAL');
    expect(stdout).toMatch(/on commit <code>[\da-f]{12}</);
  });

  test('later speakers are told, and a retry after an edit pays for no turn again', async () => {
    const world = await citingWorld();
    put(world.repo, { broken: '' });
    expect((await json(world, ['debate', '--rounds', '2', 'Q'])).code).toBe(4);
    const told = () => callsIn(world).map(({ prompt }) => prompt.includes(FAILURE));
    expect(told()).toEqual([false, false, true, true, true]);

    put(world.repo, { 'src/cart.js': 'line\n'.repeat(3000) });
    await world.run('rm', ['broken']);
    const retried = await json(world, ['runs', 'retry', 'last']);
    expect(told().slice(5)).toEqual([true]);
    expect(retried.citations).toEqual([
      ...cited('claude'),
      { seat: 'claude', path: 'src/ghost.js', line: 4, status: 'missing' },
      ...cited('claude#2'),
    ]);

    await world.cli(['debate', '-c', '--rounds', '1', '--no-synthesis']);
    expect(callsIn(world).at(-1).prompt).toContain(FAILURE);
    expect(callsIn(world).at(-1).prompt).toContain('"src/ghost.js:4" (there is no such file)');
    expect((await world.cli(['runs', 'show', 'last'])).stdout).toContain('Failed citations: `src/ghost.js:4`');
  });
});
