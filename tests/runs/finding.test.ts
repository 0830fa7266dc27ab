import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { parseSince } from '../../src/core/since';
import { chooseRun } from '../../src/jobs/choose-run';
import { toListing } from '../../src/jobs/listing';
import { findRuns } from '../../src/jobs/search';
import { attemptOutcome } from '../../src/kinds/attempt/outcome';
import { reviewOutcome } from '../../src/kinds/review/outcome';
import { withMaterial } from '../../src/kinds/shared/material';
import { thisOwner } from '../../src/runs/owner';
import { put } from '../../src/testbed/put';

let root: string;
let saved: number;
beforeEach(() => {
  root = realpathSync(mkdtempSync(join(tmpdir(), 'cli-agents-finding-')));
  saved = 0;
  put(root, { 'a/.git/HEAD': '', 'a/src/x': '', 'b/.git/HEAD': '' });
  vi.stubEnv('CLI_AGENTS_STATE_DIR', join(root, 'state'));
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(root, { recursive: true });
});

/** Each is a day newer than the last. */
function save({ folder = 'a', live = false, prompt = '', answer = '', withheld = [], title = '' } = {}): string {
  const id = String(++saved).padStart(12, '0');
  const header = { format: 1, kind: 'ask', title, cwd: join(root, folder), startedAt: new Date(saved * 864e5) };
  put(join(root, 'state/runs', id), {
    'run.json': { ...header, status: live ? 'running' : 'ok', owner: live ? thisOwner(false) : null },
    'job.json': { prompt, withheld },
    'state.json': { answer },
  });
  return id;
}

test('a key in a title that an earlier release saved is masked', async () => {
  vi.stubEnv('SOME_TOKEN', 'sk/0123456789abcdefghijklmn');
  save({ title: 'Why is sk/0123456789abc…' });
  expect((await toListing(findRuns({}, () => {}))).map(({ title }) => title)).toEqual(['Why is ***…']);
});

describe('--since', () => {
  const since = (text: string) => parseSince('--since', text, new Date('2024-03-31T16:00:00Z')).toISOString();
  beforeEach(() => void vi.stubEnv('TZ', 'America/New_York'));

  test.each([
    [' 7D', '2024-03-24T16:00'],
    ['90min', '2024-03-31T14:30'],
    ['1mo', '2024-02-29T17:00'],
    ['2y', '2022-03-31T16:00'],
    ['2024-1-5', '2024-01-05T05:00'],
    ['2024-03-31 9:30', '2024-03-31T13:30'],
    ['2024-03-01T10:00:00.000Z', '2024-03-01T10:00'],
    ['2024-03-01T10:00+02:00', '2024-03-01T08:00'],
  ])('%s', (text, time) => expect(since(text)).toBe(`${time}:00.000Z`));

  test.each(['', '7', '2023', '-1d', '2023-02-29', '2023-13-01', '03/04/2023', '2024-01-01 25:00', '9999999y'])(
    'refuses "%s"',
    (text) => expect(() => since(text)).toThrow('does not accept'),
  );
  test('refuses the future', () => expect(() => since('2024-04-01')).toThrow('future'));

  test('leaves out older runs', () => {
    const ids = [save(), save(), save()];
    expect(findRuns({ since: new Date(2 * 864e5) }, () => {}).map(({ header }) => header.id)).toEqual([ids[2], ids[1]]);
  });
});

describe('--search', () => {
  const matches = (search: string) => findRuns({ search }, () => {}).map(({ match }) => match);

  test('wants every word, anywhere, and gives the line that has most', async () => {
    const prompt = await withMaterial('Is the cache safe?', [{ label: 'a file', text: 'let ttl' }]);
    save({ prompt, answer: `A lock.\n${'Well. '.repeat(40)}The lock has a RACE.` });
    expect(matches('race lock cache')).toEqual([expect.stringMatching(/^….{0,20}The lock has a RACE\.$/)]);
    expect(matches('ttl')).toEqual(['let ttl']);
    expect([matches('race unicorn'), matches('BEGIN')]).toEqual([[], []]);
  });

  test('shows a value of an answer in JSON', () => {
    save({ answer: JSON.stringify({ findings: [{ title: 'Wrong sign', line: 3 }] }) });
    expect(matches('sign')).toEqual(['Wrong sign']);
  });

  test("never shows a key of the question, also one that only a profile's keyEnv names", () => {
    const key = 'abcdef0123456789abcdef';
    save({ prompt: `why is ${key} refused`, withheld: ['HOUSE'] });
    expect(matches('refused')).toEqual([`why is ${key} refused`]);
    vi.stubEnv('HOUSE', key);
    expect(matches('refused')).toEqual(['why is *** refused']);
  });
});

describe('without an id', () => {
  test('after any sequence, a repository that has a run gets its own, and a live one if it waits', async () => {
    let seed = 7;
    const below = (limit: number) => {
      seed = (seed * 48271) % 2147483647;
      return seed % limit;
    };
    for (let sequence = 0; sequence < 12; sequence++) {
      rmSync(join(root, 'state'), { recursive: true, force: true });
      const runs = [];
      for (let step = 0; step < 5; step++) {
        const run = { folder: ['a', 'a/src', 'b', 'b'][below(4)], live: below(4) === 0 };
        runs.unshift({ ...run, id: save(run) });
        const own = runs.filter(({ folder }) => folder !== 'b');
        const among = own.length > 0 ? own : runs;
        for (const wanted of ['latest', 'live'] as const) {
          const said = [];
          const id = await chooseRun(undefined, { wanted, cwd: join(root, 'a/src'), say: (line) => said.push(line) });
          expect(id).toBe((among.find(({ live }) => live && wanted === 'live') ?? among[0]).id);
          expect([said[0].includes(id), said.join().includes(join(root, 'b'))]).toEqual([true, own.length === 0]);
        }
      }
    }
  });

  test('says so when there is none', async () => {
    await expect(chooseRun(undefined, { say() {} })).rejects.toThrow('no saved runs');
    save();
    await expect(chooseRun(undefined, { wanted: 'patch', say() {} })).rejects.toThrow('No saved run has a patch');
  });
});

describe('an outcome claims no more than is known', () => {
  const seat = (check, files = ['x']) => ({ seat: 'codex', status: 'ok', files, check });
  test.each([
    ['codex', seat('passed'), 'codex passed'],
    ['codex', seat(null), 'codex, unchecked'],
    [null, seat('failed'), 'no patch passed'],
    [null, seat(null), 'no winner'],
    [null, seat(null, []), 'no patch'],
  ])('attempt %#', (winner, attempt, words) => expect(attemptOutcome({ winner, attempts: [attempt] })).toBe(words));

  const findings = [{ severity: 'low' }, { severity: 'high' }, { severity: 'critical', verdict: 'refuted' }];
  test.each([
    ['ok', findings, '2 findings, 1 high'],
    ['ok', [], 'no findings'],
    ['partial', [], null],
  ])('review %#', (status, found, words) =>
    expect(reviewOutcome({ state: { status, findings: found, calls: [{}] } })).toBe(words),
  );
});
