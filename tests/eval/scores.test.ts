import { describe, expect, test } from 'vitest';
import { evalBehaviour } from '../../src/kinds/eval/behaviour';
import { chart } from '../../src/kinds/eval/chart';
import { conclusions } from '../../src/kinds/eval/conclusions';
import { renderReport } from '../../src/kinds/eval/report';
import { bestSeat, scoresOf } from '../../src/kinds/eval/scores';
import { pairedChance, wilsonInterval } from '../../src/kinds/eval/statistics';

test.each([
  [8, 20, 0.2188, 0.6134],
  [20, 50, 0.2761, 0.5382],
  [0, 10, 0, 0.2775],
  [1, 1, 0.2065, 1],
  [0, 0, 0, 1],
])('the Wilson interval of %i in %i', (hits, trials, low, high) => {
  expect(wilsonInterval(hits, trials)).toEqual([expect.closeTo(low, 4), expect.closeTo(high, 4)]);
});

test('the paired test agrees with counting the outcomes, also where doubles would overflow', () => {
  const choose = (n: bigint, k: bigint) => (k === 0n ? 1n : (choose(n - 1n, k - 1n) * n) / k);
  for (const [wins, losses] of [
    [6, 0],
    [5, 0],
    [9, 1],
    [8, 2],
    [3, 3],
    [0, 0],
    [2, 11],
    [600, 540],
  ]) {
    const trials = BigInt(wins + losses);
    let tail = 0n;
    for (let fewer = 0n; fewer <= Math.min(wins, losses); fewer++) tail += choose(trials, fewer);
    const exact = Math.min(1, Number((2n * tail * 10n ** 9n) / 2n ** trials) / 1e9);
    expect(pairedChance(wins, losses)).toBeCloseTo(exact, 7);
  }
});

const USAGE = {
  a: { inputTokens: 900, outputTokens: 100, costUsd: 0.5 },
  b: { inputTokens: 2000, outputTokens: 0, costUsd: null },
  c: { inputTokens: null, outputTokens: null, costUsd: null },
};

/** A case for each word, whose letters are the seats that caught its bug. Each seat also has one other finding. */
const casesOf = (words: string, status = 'compared') =>
  words.split(' ').map((word, index) => {
    const caughtBy = word.match(/[a-c]/g) ?? [];
    const matches = caughtBy.map((seat) => `${seat}${index}`);
    const reviews = Object.entries(USAGE).map(([seat, usage]) => ({
      seat,
      usage,
      findings: [{ id: `other ${seat}${index}` }, ...(caughtBy.includes(seat) ? [{ id: `${seat}${index}` }] : [])],
    }));
    return { commit: `c${index}`, status, reviews, bugs: [{ fix: `f${index}`, verdict: { caughtBy, matches } }] };
  });

const seated = (...names: string[]) => ({
  seats: names.map((name) => ({ name, agent: { profile: name, model: null } })),
});

describe('scores', () => {
  test('each combination comes from the same reviews, and a failed case counts for nobody', () => {
    const scores = scoresOf(['a', 'b', 'c'], [...casesOf('abc a b ab -'), ...casesOf('c', 'failed')]);
    expect(scores.map(({ seats, caught, of, only }) => `${seats.join('')} ${caught}/${of} ${only.length}`)).toEqual([
      'a 3/5 1',
      'b 3/5 1',
      'c 1/5 0',
      'ab 4/5 3',
      'ac 3/5 1',
      'bc 3/5 1',
      'abc 4/5 4',
    ]);
    expect(scores[0]).toMatchObject({
      only: [{ commit: 'c1', fix: 'f1' }],
      otherFindings: 5,
      tokens: 5000,
      costUsd: 2.5,
    });
    expect(scores[2]).toMatchObject({ tokens: null, costUsd: null });
    expect(scores[6]).toMatchObject({ tokens: 15_000, costUsd: 2.5, uncounted: ['c'], unpriced: ['b', 'c'] });
  });

  test('four seats are combined, and five are not', () => {
    expect(scoresOf([...'abcd'], [])).toHaveLength(15);
    expect(scoresOf([...'abcde'], [])).toHaveLength(5);
  });

  test.each([
    ['a a a a a a', 'a'],
    ['a a a a a abc abc', null],
    ['a a a a a a b', null],
    ['ab ab ab ab ab ab', null],
    ['c c c c c c c c c ab', 'c'],
  ])('after %s the best is %s', (words, best) => {
    expect(bestSeat(['a', 'b', 'c'], casesOf(words))).toBe(best);
  });

  test('a lone seat is not the best', () => expect(bestSeat(['a'], casesOf('a a a a a a a'))).toBeNull());
});

test('the chart has each dot at its cost, however near another, with its name', () => {
  const costs = [4.5, 4.59, 4.68];
  const scores = costs.map((costUsd, at) => ({ ...scoresOf(['a'], casesOf('a -'))[0], seats: ['abc'[at]], costUsd }));
  const { source } = chart(scores);
  const places = [...source.matchAll(/ cx="([\d.]+)"/g)].map(([, x]) => Number(x));
  const tick = (label: string) => Number(new RegExp(`x="([\\d.]+)"[^>]*"middle">${label}<`).exec(source)[1]);
  const [zero, five] = [tick('0'), tick('\\$5[.0]*')];
  expect(places.map((x) => (5 * (x - zero)) / (five - zero))).toEqual(costs.map((cost) => expect.closeTo(cost, 2)));
  expect(source).toMatch(/>1\. a<.*>2\. b<.*>3\. c</s);
});

test('fewer than five cases get no bar', () => {
  const report = (words: string) => {
    const cases = casesOf(words);
    const job = { ...seated('a'), judge: seated('b').seats[0] };
    return renderReport({ job, state: { cases, scores: scoresOf(['a'], cases) } });
  };
  expect(report('a a a -')).not.toContain('█');
  expect(report('a a a a -')).toContain('████████░░ 4/5');
});

test('a stage says how far the run has come', () => {
  expect(evalBehaviour.describeStage({ step: 'review', round: 2 }, { cases: casesOf('a b -') })).toBe(
    'review of case 2/3',
  );
});

describe('conclusions', () => {
  test('say what each further seat added, at what price, and suggest the control', () => {
    expect(conclusions(seated('a', 'b', 'c'), casesOf('a a a b b'))).toEqual([
      expect.stringContaining('cannot tell'),
      'a caught 3 of 5 bugs alone; a second seat, b, added 2 bugs for 5.0k tokens each; a third seat, c, added no bug for an unknown cost.',
      expect.stringContaining('`--agents a,a`'),
    ]);
  });

  test('never rank seats that caught nothing', () => {
    expect(conclusions(seated('a', 'b'), casesOf('- -'))).toEqual([
      expect.stringMatching(/^No seat caught.*cannot tell/),
    ]);
    expect(conclusions(seated('a', 'b'), casesOf('a', 'failed'))).toEqual([
      expect.stringContaining('nothing was measured'),
    ]);
  });
});
