// The law: the page, the text and the JSON of a conversation agree, whatever failed along the way.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { configure, fakeWorld, json, shell } from '../support/fake';

const SEATS = ['opus', 'sonnet', 'haiku'];
/** Each reply and each failure has words of its own. */
const SEAT = `
const isSynthesis = read().includes('Write the synthesis');
const own = model + '-' + process.hrtime.bigint();
if (fs.readFileSync(process.env.HOME + '/failing', 'utf8').includes(isSynthesis ? 'synthesis' : model)) return fail('FAILED-' + own);
answer('SAID-' + own + ', at enough length for a debate to go on.\\n\\nVOTE: ' + (model === 'opus' ? 'queue' : 'cron'));`;

async function council() {
  const world = await fakeWorld(SEAT);
  const profiles = SEATS.map((name) => [name, { extends: 'claude', providerModel: name }]);
  configure(world, JSON.stringify({ profiles: Object.fromEntries(profiles) }));
  const fails = (names: string[]) => world.put(world.home, { failing: names.join() });
  fails([]);
  const show = async (...args: string[]) => (await world.cli(['runs', 'show', 'last', ...args])).stdout;
  return { world, fails, show };
}

const textOf = (html: string) => html.slice(html.indexOf('<body>')).replace(/<[^>]*>/g, ' ');
const marksIn = (text: string) => [...new Set(text.match(/(SAID|FAILED)-\w+-\d+/g))];
const isSummary = ({ step }) => step === 'synthesis';

const step = fc.record({
  failing: fc.constantFrom([], ['sonnet'], ['opus', 'synthesis'], ['haiku']),
  rounds: fc.constantFrom('1', '2'),
  asks: fc.boolean(),
});

test.concurrent.for([
  ['panel', 1],
  ['debate', 2],
] as const)('a %s that is continued loses no answer and no failure', async ([kind, seed]) => {
  const { world, fails, show } = await council();
  const opening = { failing: ['sonnet', 'synthesis'], rounds: '1', asks: true };
  const steps = [opening, ...fc.sample(step, { seed, numRuns: 2 })].toSpliced(seed, 0, { ...opening, failing: SEATS });
  const [calls, failures, questions] = [[], [], []];
  for (const [index, { failing, rounds, asks }] of steps.entries()) {
    fails(failing);
    const question = asks || kind === 'panel' ? [`Question${index}?`] : [];
    questions.push(...question);
    const result = await json(world, [
      kind,
      ...(index === 0
        ? ['--agents', SEATS.join(), '--synthesize-with', 'opus:chair', '--choices', 'queue,cron']
        : ['-c']),
      ...(kind === 'debate' ? ['--rounds', rounds] : []),
      ...question,
    ]);
    expect(result.earlierFailures ?? []).toEqual(failures);
    calls.push(...result.calls);
    for (const { seat, step, round, error } of result.calls)
      if (error) failures.push({ part: index + 1, seat, step, round, error });

    const [page, text] = await Promise.all([show('--format', 'html'), show()]);
    const everything = marksIn(JSON.stringify(calls)).sort();
    expect(marksIn(page).sort()).toEqual(everything);
    expect(marksIn(text).sort()).toEqual(everything);
    for (const each of questions) expect([page, text]).toEqual(Array(2).fill(expect.stringContaining(each)));

    const cards = [...page.matchAll(/<div class="column">(.*?)<\/article>/gs)].map(([, card]) => card);
    const turns = calls.filter((call) => !isSummary(call));
    expect(cards).toHaveLength(turns.length);
    const shown = cards.map((card) => turns.find((turn) => JSON.stringify(turn).includes(marksIn(card)[0])));
    for (const [at, { seat, error }] of shown.entries()) {
      expect(cards[at]).toContain(`<h3>${seat}</h3>`);
      expect(cards[at]).not.toContain('chair');
      expect(cards[at].includes('No answer.')).toBe(error !== null);
    }
    expect(shown.map(({ round }) => round).filter((_, at) => !shown[at].error)).toEqual(
      turns.filter(({ error }) => !error).map(({ round }) => round),
    );
    const { winner, tally, ballots } = result.votes ?? {};
    if (winner) {
      expect(textOf(page)).toContain(`${winner}  wins, with ${tally[winner]} of ${ballots.length}`);
      expect(text).toContain(`\`${winner}\` wins, with ${tally[winner]} of ${ballots.length}`);
    }
    expect(page.includes('This run')).toBe(result.status !== 'ok');
  }
});

test.concurrent('a thread reads in order, with its whole questions and without the diff that was piped in', async () => {
  const { world, show } = await council();
  world.put(world.repo, { 'a.txt': 'old\n' });
  world.git('add', '.');
  world.put(world.repo, { 'a.txt': 'IN_DIFF\n' });
  const first = JSON.parse((await shell(world, 'git diff | cli-agents ask -m opus --json')).stdout);
  await json(world, ['ask', '-c', 'Second?\nIts second line.']);
  const last = await json(world, ['ask', '-c', 'Third?']);
  const [page, text] = [textOf(await show('--format', 'html')), await show('--thread')];
  const order = new RegExp(
    `${marksIn(first.answer)}.*Second\\?\\W+Its second line.*SAID.*Third\\?.*${marksIn(last.answer)}`,
    's',
  );
  expect([page, text]).toEqual(Array(2).fill(expect.stringMatching(order)));
  expect(page).toContain('With a diff, left out of this page.');
  expect([page.includes('IN_DIFF'), text.includes('IN_DIFF')]).toEqual([false, true]);
});
