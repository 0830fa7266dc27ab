// The seats are servers here, so that no process has to start for a call.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { configure, json, requestsOf } from '../support/fake';
import { bugIn, commit, findingsIn, PAST_BUGS, pastBugAnswer, plantHistory, stepOf } from '../support/past-bugs';
import { createWorld, type ModelRequest, type Step } from '../support/world';

const labelOf = ({ user, model }: ModelRequest) => `${stepOf(user)} ${bugIn(user)?.name} ${model}`;
const ARGS = ['eval', '--agents', 'one,two,three', '--judge', 'judge'];

async function setUp(
  trouble: (label: string, request: ModelRequest) => Step | undefined | false = () => false,
  bugs = PAST_BUGS,
) {
  const world = await createWorld(
    (request) =>
      trouble(labelOf(request), request) || { text: JSON.stringify(pastBugAnswer(request.user, request.model)) },
    { vendors: false },
  );
  const server = (providerModel: string) => ({ api: 'chat', url: `${world.model.url}/v1`, providerModel });
  const profiles = { one: server('claude'), two: server('codex'), three: server('gemini'), judge: server('judge') };
  configure(world, JSON.stringify({ profiles }));
  return { world, planted: plantHistory(world, bugs), labels: () => requestsOf(world).map(labelOf) };
}

const caught = ({ scores }) => scores.map(({ seats, caught, of }) => `${seats.join('+')} ${caught}/${of}`);
const WHOLE = ['one 2/4', 'two 2/4', 'three 1/4', 'one+two 3/4', 'one+three 2/4', 'two+three 2/4', 'one+two+three 3/4'];
const BROKEN = { status: 400, message: 'It broke.' };

describe.concurrent('eval', () => {
  test('screens, reviews and matches, and says beforehand what that takes', async () => {
    const { world, labels } = await setUp();
    const result = await json(world, ARGS);
    expect(result).toMatchObject({ code: 0, kind: 'eval', status: 'ok', best: null });
    expect(caught(result)).toEqual(WHOLE);
    expect(result.scores[2].otherFindings).toBe(4);
    expect(result.stderr).toMatch(/For 5 cases this takes up to 25 calls, with about [\d,]+ tokens/);
    expect(result.cases[0]).toMatchObject({
      status: 'dropped',
      reason: expect.stringContaining('wish changed'),
      reviews: [],
    });
    expect(result.cases[3].bugs).toMatchObject([{ screen: { real: true }, verdict: { caughtBy: ['one'] } }]);
    expect(labels().findLastIndex((label) => label.startsWith('screen'))).toBe(4);
    expect(labels().filter((label) => label.includes('greeting'))).toEqual(['screen greeting judge']);
    expect(result.warnings.join('\n')).toMatch(/may have seen.*fewer than 20/s);
    expect(result.warnings.join('\n')).not.toContain('also a seat');

    const { stdout } = await world.cli(['runs', 'show']);
    expect(stdout).toMatch(/^one \+ two +3\/4 +30–95% +2 +0 /m);
    expect(stdout).toMatch(/cannot tell.*a second seat, \w+, added 1 bug for \d+ tokens.*--agents (\w+),\1/s);
    expect(stdout).not.toMatch(/false/i);
    expect(result.stderr).toMatch(/^one \(review of case 4\)/m);
    expect(stdout).toMatch(/^4\. \w{10} Add sorted\(\)\n {2}caught by one: \w{10} Fix the order/m);
    expect((await world.cli(['runs', 'list'])).stdout).toContain('3 of 4 bugs caught');

    world.put(world.root, { 'result.json': JSON.stringify(result) });
    const control = await json(world, ['eval', '--cases', `${world.root}/result.json`, '--agents', 'one,one']);
    expect(caught(control)).toEqual(['one 2/4', 'one#2 2/4', 'one+one#2 2/4']);
    expect(control.warnings.join()).toContain('also a seat');
    expect(control.answer).not.toContain('control');
    // Neither seat said anything of two of the bugs.
    expect(control.calls.filter(({ step }) => step === 'match')).toHaveLength(2);
  });

  test('a seat is asked as review would ask it, and hears nothing of the fix', async () => {
    const { world } = await setUp(undefined, []);
    commit(world, 'Rules', { 'REVIEW.md': 'OLD RULE\n' });
    const [planted] = plantHistory(world, PAST_BUGS.slice(0, 1));
    commit(world, 'Later rules', { 'REVIEW.md': 'NEW RULE\n' });
    const seat = ['--agents', 'security_reviewer=one', 'the focus'];
    await world.cli(['eval', ...seat]);
    await world.cli(['review', '--commit', planted.commit, ...seat]);
    const [inEval, inReview] = requestsOf(world)
      .filter(({ user }) => stepOf(user) === 'review')
      .map(({ system, user }) => `${system}\n${user}`.replace(/relative to \S+/, ''));
    expect(inEval).toBe(inReview);
    expect(inEval).toContain('OLD RULE');
    expect(inEval).not.toMatch(/NEW RULE|length - 1|returning undefined/);
  });

  test("the judge gets every seat's own findings, in no seat's order and under no name", async () => {
    const { world } = await setUp(undefined, PAST_BUGS.slice(0, 1));
    const { cases } = await json(world, ARGS);
    const { user } = requestsOf(world).find((request) => labelOf(request) === 'match last judge');
    const sent = findingsIn(user);
    expect(sent.filter(({ title }) => title === PAST_BUGS[0].title)).toHaveLength(3);
    expect(sent.map(({ id }) => id)).toEqual(
      cases[0].reviews.flatMap(({ findings }) => findings.map(({ id }) => id)).sort(),
    );
    expect(Object.keys(sent[0])).toEqual([
      'id',
      'severity',
      'title',
      'explanation',
      'file',
      'line',
      'endLine',
      'quote',
    ]);
    expect(user).not.toMatch(/claude|codex|gemini|"seats?"/);
  });

  test('a judge may ramble, and an id that it invents is sent back', async () => {
    const { world } = await setUp(
      (label, { user }) => {
        if (label.startsWith('screen'))
          return { text: 'Let me see.\n```json\n{"Real": "yes", "reason": "So."}\n```\nBye!' };
        return (
          label.startsWith('match') &&
          !user.includes('no finding has the id') && { text: '{"matches": ["1"], "reason": ""}' }
        );
      },
      PAST_BUGS.slice(1, 2),
    );
    const result = await json(world, ARGS);
    expect(result).toMatchObject({ code: 0, cases: [{ bugs: [{ verdict: { caughtBy: ['one'] } }] }] });
    expect(result.calls.at(-1).step).toBe('repair');
  });

  test.for([
    ['review sorted codex', BROKEN],
    ['review sorted codex', { text: '{"summary": "Cut', cut: 'length' }],
    ['screen sorted judge', BROKEN],
    ['match sorted judge', { text: 'I would rather not say.' }],
  ] as const)('a failure of %s takes its case out, and is no miss', async ([failing, step]) => {
    const { world } = await setUp((label) => label === failing && step, PAST_BUGS.slice(1, 3));
    const result = await json(world, ARGS);
    expect(result).toMatchObject({
      code: 4,
      status: 'partial',
      error: { message: expect.stringContaining('1 case left') },
    });
    expect(caught(result).slice(0, 3)).toEqual(['one 0/1', 'two 1/1', 'three 0/1']);
    expect(result.cases[1]).toMatchObject({ status: 'failed', bugs: [{ verdict: null }] });
  });

  test('once a seat is locked out, the others are not paid for cases that cannot count', async () => {
    const { world, labels } = await setUp((label) => label.endsWith('codex') && { status: 401, message: 'Bad key.' });
    expect(await json(world, [...ARGS, '--concurrency', '1'])).toMatchObject({
      code: 4,
      error: { code: 'auth', message: expect.stringContaining('two failed') },
    });
    expect(labels().filter((label) => !label.startsWith('screen')).length).toBeLessThanOrEqual(3);
  });

  test('a seat that fails every review stops the run, and a retry gets past those cases', async () => {
    const { world, labels } = await setUp(
      (label) => /^review (cents|month|sorted) codex/.test(label) && { text: 'I cannot help with that.' },
    );
    const stopped = await json(world, ['eval', '--agents', 'one,two', '--judge', 'judge', '--concurrency', '1']);
    expect(stopped).toMatchObject({ code: 4, error: { message: expect.stringContaining('3 reviews by two failed') } });
    expect(labels()).not.toContain('review last claude');
    const { cases } = await json(world, ['runs', 'retry', stopped.id]);
    expect(cases.map(({ status }) => status)).toEqual(['dropped', 'failed', 'failed', 'failed', 'compared']);
  });

  test('a budget buys whole cases, and the others wait', async () => {
    const { world } = await setUp();
    const { code, error, cases } = await json(world, [...ARGS, '--max-calls', '11']);
    expect({ code, error: error.code }).toEqual({ code: 4, error: 'budget' });
    expect(cases.map(({ status }) => status)).toEqual(['dropped', 'compared', 'compared', 'waiting', 'waiting']);
  });

  test('a dropped case is replaced by the next, from the history or a file, and each caveat is said once', async () => {
    const { world, labels } = await setUp();
    const { stdout, stderr } = await world.cli([...ARGS, '--limit', '2']);
    expect(stderr).toContain('replaced by the next, until 2 are compared or the history ends');
    expect(stdout).toContain('3 cases: 2 compared, 1 dropped');
    expect(labels().join()).not.toMatch(/sorted|last/);
    for (const caveat of [/may have seen/g, /fewer than 20/g]) expect((stdout + stderr).match(caveat)).toHaveLength(1);

    world.put(world.root, { 'cases.json': (await world.cli(['eval', '--list', '--json'])).stdout });
    const { cases } = await json(world, [...ARGS, '--cases', `${world.root}/cases.json`, '--limit', '1']);
    expect(cases.map(({ status }) => status)).toEqual(['dropped', 'compared']);
  });

  test('law: the page, the text and the JSON agree', async () => {
    const runs = fc.record({
      limit: fc.integer({ min: 2, max: 4 }),
      failing: fc.constantFrom('match month judge', 'review month codex', 'screen cents judge', 'nothing'),
    });
    await fc.assert(
      fc.asyncProperty(runs, async ({ limit, failing }) => {
        const { world } = await setUp((label) => label === failing && BROKEN);
        const { cases, scores, answer, warnings } = await json(world, [...ARGS, '--limit', String(limit)]);
        const [text, html] = await Promise.all(
          [[], ['--format', 'html']].map((form) => world.cli(['runs', 'show', ...form])),
        );
        const words = (source: string) => source.replace(/<[^>]*>|`/g, '').replace(/\s+/g, ' ');
        const [page, printed] = [words(html.stdout.replaceAll('<td>', ' ')), words(text.stdout + text.stderr)];
        expect(cases.filter(({ status }) => status !== 'dropped')).toHaveLength(limit);
        for (const { seats, caught, of, only, otherFindings } of scores) {
          const row = (between: string) =>
            new RegExp(` ${seats.join(' \\+ ')} ${caught}${between}${of} \\S+ ${only.length} ${otherFindings} `);
          expect(page).toMatch(row(' of '));
          expect(printed).toMatch(row('/'));
        }
        for (const view of [page, printed]) {
          for (const warning of warnings) expect(view.split(words(warning))).toHaveLength(2);
          for (const sentence of words(answer).split('. ')) expect(view).toContain(sentence);
          const parts = view.split(/\d\. (?=[0-9a-f]{10} )/).slice(1);
          expect(parts).toHaveLength(cases.length);
          for (const [at, { commit, subject, status, bugs, notJudged = 0 }] of cases.entries()) {
            const seats = bugs[0].verdict?.caughtBy.join(', ');
            const verdict = status !== 'compared' ? status : seats ? `caught by ${seats}` : 'missed';
            expect(parts[at]).toContain(`${commit.slice(0, 10)} ${subject} ${verdict}`);
            expect(Number(/(\d+) findings?, not judged/.exec(parts[at])?.[1] ?? 0)).toBe(notJudged);
            if (status !== 'compared') expect(parts[at]).not.toContain('other finding');
          }
        }
        expect(html.stdout.match(/<h3>The fix</g)).toHaveLength(cases.length);
        expect(cases.some(({ notJudged }) => notJudged > 0)).toBe(failing.includes('month'));
      }),
      { seed: 1, numRuns: 3, examples: [[{ limit: 2, failing: 'match month judge' }]] },
    );
  });

  test('a case that a review would leave out is listed, and costs no call', async () => {
    const { world, labels } = await setUp(undefined, PAST_BUGS.slice(0, 2));
    commit(world, 'Settings', { '.cli-agents.yaml': 'review: { agents: [one], exclude: [sorted.js] }\n' });
    expect((await world.cli(['eval', '--info'])).stderr).toContain('For 1 case this takes up to 3 calls');
    const result = await json(world, ['eval']);
    expect(result).toMatchObject({ code: 0, cases: [{ status: 'compared' }, { status: 'dropped' }] });
    expect(labels()).toEqual(['screen last claude', 'review last claude', 'match last claude']);
  });

  test('law: whatever failures and budgets come first, retries end with the same scores, and repeat no finished call', async () => {
    const tries = fc.record({
      failing: fc.uniqueArray(fc.nat(12), { maxLength: 4 }),
      more: fc.integer({ min: 1, max: 14 }),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(tries, { minLength: 1, maxLength: 3 }), async (sequence) => {
        let [failing, seen] = [[], 0];
        const finished = [];
        const { world } = await setUp((label) => {
          if (failing.includes(seen++)) return BROKEN;
          finished.push(label);
        });
        let [id, budget] = [undefined, 0];
        for (const each of [...sequence, { failing: [], more: 99 }]) {
          [failing, seen, budget] = [each.failing, 0, budget + each.more];
          const result = await json(world, [
            ...(id ? ['runs', 'retry', id] : [...ARGS, '--limit', '4']),
            '--max-calls',
            String(budget),
          ]);
          id = result.id;
          expect(requestsOf(world).length).toBeLessThanOrEqual(budget);
          expect(result.code === 0).toBe(result.cases.every(({ status }) => ['compared', 'dropped'].includes(status)));
          if (result.code !== 0 && each.more !== 99) continue;
          expect(caught(result)).toEqual(WHOLE);
          expect(new Set(result.scores.slice(0, 3).map(({ tokens }) => tokens)).size).toBe(1);
          break;
        }
        expect(finished).toEqual([...new Set(finished)]);
      }),
      { seed: 1, numRuns: 3 },
    );
  });
});
