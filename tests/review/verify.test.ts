import { describe, expect, test } from 'vitest';
import { splitIntoParts } from '../../src/kinds/review/change/parts';
import { takeSnapshots } from '../../src/kinds/review/change/snapshots';
import { findingSchema, withoutVerdict } from '../../src/kinds/review/findings/finding';
import { Sources } from '../../src/kinds/review/findings/sources';
import { countsForGate } from '../../src/kinds/review/gate';
import { verifyFindings } from '../../src/kinds/review/verify/verify';
import { redactorFor } from '../../src/secrets/redactor';
import { scriptedContext } from '../structured/scripted-context';
import { reviewWorld, SIGN, WRONG_SUM } from './command';
import { findingOf, jobOf, specOf } from './support';

const seat = (name, profile = name, rest = {}) => ({
  name,
  optional: false,
  agent: { provider: 'command', profile, model: null, ...rest },
});

function specFor(hunksByPath) {
  const files = Object.entries(hunksByPath).map(([path, hunks]) => ({ path, notes: [], content: null, hunks }));
  return specOf({ parts: splitIntoParts(files as never).parts, snapshots: takeSnapshots(files as never) });
}

const added = (amount, word) => Array.from({ length: amount }, (_, index) => `+${word} ${index + 1};`);
const GUARD = { start: 1, lines: [' line 1;', ' line 2;', '-removed guard;', '+line 3;'] };

async function verify({ spec = specFor({ 'src/a.js': [GUARD] }), seats = [seat('a'), seat('b')], ...given }) {
  const { named = null, finding = {}, ruling = {} } = given;
  const job = jobOf({ ...spec, verify: { agent: named }, minSeats: 2 }, { seats } as never);
  const context = scriptedContext(() =>
    JSON.stringify({ verdicts: [{ id: 'f1', verdict: 'confirmed', reason: 'Scripted.', ...ruling }] }),
  );
  const checkout = async () => ({ root: '/repo', stale: false, close() {} });
  const bench = { job, context, sources: new Sources(job.review, redactorFor(job)), seats, checkout };
  const [ruled] = (await verifyFindings([findingOf({ id: 'f1', ...finding })], bench as never)).findings;
  return { ruled, prompt: context.orders[0].prompt, counts: countsForGate(ruled, job.review) };
}

describe('the verifier sees', () => {
  test("a small change whole and once, and the author's claims as material", async () => {
    const spec = specFor({ 'src/a.js': [GUARD], 'src/b.js': [{ start: 1, lines: ['+other file;'] }] });
    const { prompt } = await verify({ spec: { ...spec, intent: 'THE-INTENT', messages: ['THE-MESSAGE'] } });
    expect(prompt).toMatch(/\[BEGIN.*THE-INTENT.*THE-MESSAGE.*-removed guard;\n3 \+line 3;.*other file;.*\[END/s);
    expect(prompt.split('line 2;')).toHaveLength(2);
    expect(prompt).not.toContain('{{');
  });

  test('a large change only around the finding', async () => {
    const spec = specFor({
      'src/a.js.map': [{ start: 1, lines: added(9000, 'elsewhere') }],
      'src/a.js': [GUARD, { start: 500, lines: ['+far away;'] }],
    });
    const { prompt } = await verify({ spec });
    expect(prompt).toContain('-removed guard;\n3 +line 3;');
    expect(prompt).not.toMatch(/elsewhere|far away/);
    const outside = await verify({ spec, finding: { file: 'package.json' } });
    expect(outside.prompt).toContain('+elsewhere 1;');
    expect(outside.prompt).not.toContain('"devDependencies"');
    expect(outside.prompt.length).toBeLessThan(20_000);
  });

  test('the new lines beside a removal that is too long to show', async () => {
    const lines = [...added(9000, 'old').map((line) => line.replace('+', '-')), ...added(3, 'line')];
    const { prompt } = await verify({ spec: specFor({ 'src/a.js': [{ start: 1, lines }] }) });
    expect(prompt).toMatch(/-old 1;.*\n3 line 3;/s);
    expect(prompt.length).toBeLessThan(70_000);
  });

  test('what was removed from a file that a second look does not send', async () => {
    const { prompt } = await verify({ spec: { ...specFor({ 'src/a.js': [GUARD] }), parts: [] } });
    expect(prompt).toMatch(/before the change.*removed guard;.*3 line 3;/s);
  });
});

test.each([
  ['Low', 'low'],
  ['high', undefined],
  ['critical', undefined],
  ['whatever', undefined],
  [null, undefined],
])('a rating of %s for a high finding is kept as %s', async (severity, milder) => {
  const { ruled } = await verify({ ruling: { severity } });
  expect([ruled.verdict, ruled.severity, ruled.milder]).toEqual(['confirmed', 'high', milder]);
});

const OPUS = { provider: 'claude', model: 'opus' };
test.each([
  ['another seat', [seat('a'), seat('b')], 'a', null, true],
  ['the only seat', [seat('a')], 'a', null, false],
  ['a repeated seat', [seat('a'), seat('a#2', 'a')], 'a', null, true],
  ['the named profile of the seat', [seat('a'), seat('a#2', 'a')], 'a#2', seat('a').agent, false],
  ['another profile for its model', [seat('a', 'a', OPUS)], 'a', seat('b', 'b', OPUS).agent, false],
  ['another model', [seat('a', 'a', OPUS)], 'a', seat('a', 'a', { ...OPUS, model: 'haiku' }).agent, true],
])('whether a confirmation by %s is a second voice', async (_, seats, author, named, isSecond) => {
  const { ruled, counts } = await verify({ seats, named, finding: { seats: [author] } });
  expect([ruled.verdict, counts, !ruled.selfVerified]).toEqual(['confirmed', isSecond, isSecond]);
});

test('a verdict of an earlier release loads, and counts by its names', () => {
  const counts = (verifiedBy) =>
    countsForGate(findingSchema.parse(findingOf({ verdict: 'confirmed', verifiedBy })), specOf({ minSeats: 2 }));
  expect([counts('a'), counts('b')]).toEqual([false, true]);
});

test.each([{ severity: 'low' }, { verdict: 'refuted', file: 'src/a.js', quote: 'line 2;' }])(
  'withoutVerdict undoes %j',
  async (ruling) => {
    const { ruled } = await verify({ seats: [seat('a')], ruling });
    expect(ruled.milder ?? ruled.evidence).toBeDefined();
    expect(withoutVerdict(ruled)).toStrictEqual(findingOf({ id: 'f1' }));
  },
);

test('a milder rating is saved and shown, and the gate goes by the reviewers', async () => {
  const world = await reviewWorld();
  world.write(WRONG_SUM);
  world.finds('a', SIGN);
  const [{ id }] = (await world.review('--uncommitted')).findings;
  world.rules('b', { id, verdict: 'confirmed', reason: 'Scripted.', severity: 'low' });
  const result = await world.review('--uncommitted', '--fail-on', 'high', '--verify-with', 'b');
  expect(result).toMatchObject({ code: 3, findings: [{ severity: 'high', milder: 'low' }] });
  expect(result.prompts[1]).toContain('-export const sum');
  expect((await world.cli(['runs', 'show', result.id])).stdout).toContain('which would rate it only low');
});
