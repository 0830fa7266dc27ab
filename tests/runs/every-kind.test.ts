// Every kind of job, crossed with every way to run one. A new kind fails here until it has a row.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { KIND_NAMES } from '../../src/jobs/kinds';
import { callsIn, configure, fakeWorld, json, nothingLeftIn, PATIENTLY } from '../support/fake';
import { needs } from '../support/needs';
import { commit } from '../support/past-bugs';
import { headerOf, list } from './support';

const BOTH = ['--agents', 'a,b'];
/** Too long for a title, so that a search has to look in the job. */
const WORDS = `${'Why? '.repeat(60)}needle`;

/** `calls` is what a whole run costs, and `whole` is what its result has. `first` prepares it. Seat `b` is the one that meets trouble. */
const ROWS = {
  ask: { args: ['-m', 'b', WORDS], calls: 1, whole: { answer: expect.stringContaining('The answer of b') } },
  panel: { args: [...BOTH, WORDS], calls: 3, whole: { answer: 'SYNTHESIS' } },
  debate: { args: [...BOTH, '--rounds', '1', WORDS], calls: 3, whole: { answer: 'SYNTHESIS' } },
  review: { args: [...BOTH, WORDS], calls: 2, whole: { findings: [{ file: 'sum.js', line: 1 }] } },
  attempt: {
    args: [...BOTH, `THE TASK ${WORDS}`],
    calls: 3,
    whole: { winner: expect.stringMatching(/^[ab]$/), attempts: [{ files: ['a.txt'] }, { files: ['b.txt'] }] },
  },
  fix: {
    first: ['review', '-m', 'b', WORDS],
    args: ['-m', 'a'],
    calls: 2,
    whole: { winner: 'a', findings: [{ outcome: 'fixed' }] },
  },
  eval: {
    hasHistory: true,
    args: [...BOTH, WORDS],
    // It would choose the sandbox by itself.
    plain: ['--no-sandbox'],
    calls: 4,
    beforeTrouble: 2,
    whole: { scores: [{ caught: 1 }, { caught: 1 }, { caught: 1 }] },
  },
};

const SUM = 'export const sum = (a, b) => a - b;';
const FINDING = { severity: 'high', title: 'It subtracts', explanation: 'So.', file: 'sum.js', line: 1, quote: SUM };

const SEAT = `
const inHome = (name) => process.env.HOME + '/' + name;
// The sandbox refuses the log of calls, as it does any write outside the job's own folder.
const prompt = fs.existsSync(inHome('unlogged')) ? fs.readFileSync(0, 'utf8') : read();
try { fs.writeFileSync(inHome('escaped'), ''); } catch {}
if (model === 'b' && fs.existsSync(inHome('fail'))) return fail('The model gave up.');
if (model === 'b' && fs.existsSync(inHome('hold'))) { fs.writeFileSync(inHome('held'), ''); return stay(); }
const eligible = /choose only among: (.*?)\\./.exec(prompt)?.[1].split(', ');
if (eligible) return answer(JSON.stringify({ reason: 'It is sound.', winner: eligible[0] }));
if (prompt.includes('Write the synthesis')) return answer('SYNTHESIS');
if (prompt.includes('Set real to true')) return answer('{"real": true, "reason": "So."}');
if (prompt.includes('In matches, list')) return answer(JSON.stringify({ matches: prompt.match(/(?<=^{"id":")\\w+/gm), reason: 'So.' }));
if (prompt.includes('Mend the findings')) fs.writeFileSync('sum.js', 'export const sum = (x, y) => x + y;');
else if (prompt.includes('the earlier findings')) return answer('{"summary": "Scripted.", "findings": []}');
else if (prompt.includes('THE TASK')) fs.writeFileSync(model + '.txt', model);
else if (prompt.includes('a - b')) return answer(JSON.stringify({ summary: 'Scripted.', findings: [${JSON.stringify(FINDING)}] }));
answer('The answer of ' + model + ', long enough to count as a turn.');`;

describe.for(KIND_NAMES)('%s', (kind) => {
  async function setUp(...switches: string[]) {
    const row = ROWS[kind];
    expect(row, `Give ${kind} a row in ROWS.`).toBeDefined();
    const world = await fakeWorld(SEAT);
    const profile = (providerModel) => ({ extends: 'claude', providerModel });
    configure(world, JSON.stringify({ profiles: { a: profile('a'), b: profile('b') } }));
    world.put(world.repo, { 'sum.js': `${SUM}\n` });
    world.git('add', 'sum.js');
    if (row.hasHistory) {
      commit(world, 'Add sum');
      commit(world, 'Fix sum', { 'sum.js': 'export const sum = (x, y) => x + y;\n' });
    }
    if (row.first) await world.cli(row.first);
    rmSync(join(world.home, 'escaped'), { force: true });
    const callsBefore = callsIn(world).length;
    const calls = () => callsIn(world).slice(callsBefore);
    for (const name of switches) world.put(world.home, { [name]: '' });
    const before = world.git('status', '--porcelain');
    const has = (name) => existsSync(join(world.home, name));
    async function expectWhole(result) {
      expect(result).toMatchObject({ code: 0, status: 'ok', error: null, kind, ...row.whole });
      expect(world.git('status', '--porcelain')).toBe(before);
      await nothingLeftIn(world);
    }
    /** Ends the trouble, and says which seats the retry called. */
    async function finish(id, ...options) {
      for (const name of switches) rmSync(join(world.home, name));
      const earlier = callsIn(world).length;
      const retried = await json(world, ['runs', 'retry', id, ...options]);
      await expectWhole(options.includes('--detach') ? await json(world, ['runs', 'wait', id]) : retried);
      return callsIn(world).slice(earlier);
    }
    return { world, row, args: [kind, ...row.args, ...(row.plain ?? [])], calls, has, expectWhole, finish };
  }
  /** Seat `a` may also write the synthesis or judge, which has to be done anew. */
  const repeatedWork = (calls) =>
    calls.filter(
      ({ model, prompt }) => model === 'a' && !/Write the synthesis|choose only among|In matches, list/.test(prompt),
    );

  test.concurrent('in the foreground', async () => {
    const { world, row, args, calls, has, expectWhole } = await setUp();
    await expectWhole(await json(world, args));
    expect(calls()).toHaveLength(row.calls);
    const found = await world.cli(['runs', 'list', '--search', 'needle', '--limit', '1', '--json']);
    expect(JSON.parse(found.stdout)).toMatchObject([{ kind, title: expect.not.stringContaining('needle') }]);
    // The control for the sandbox.
    expect(has('escaped')).toBe(true);
  });

  test.concurrent('detached', async () => {
    const { world, row, args, calls, expectWhole } = await setUp();
    const { id, code } = await json(world, [...args, '--detach']);
    expect(code).toBe(0);
    await expectWhole(await json(world, ['runs', 'wait', id]));
    expect(calls()).toHaveLength(row.calls);
  });

  test.concurrent('retried in the background after a seat fails', async () => {
    const { world, args, finish } = await setUp('fail');
    const { id, code } = await json(world, args);
    expect(code).not.toBe(0);
    expect(repeatedWork(await finish(id, '--detach'))).toEqual([]);
  });

  test.concurrent('killed, and then retried', async () => {
    const { world, row, args, has, finish } = await setUp('hold');
    const started = world.startCli([...args, '--json']);
    await vi.waitFor(() => expect(has('held')).toBe(true), PATIENTLY);
    const [{ id }] = await list(world);
    await vi.waitFor(async () => {
      const { calls, attempts } = await json(world, ['runs', 'show', id]);
      expect(calls).toHaveLength(row.beforeTrouble ?? (row.calls > 1 ? 1 : 0));
      // A patch is collected after its call has ended.
      if (attempts) expect(attempts[0].files).toHaveLength(1);
    }, PATIENTLY);
    process.kill(headerOf(world, id).owner.pid, 'SIGKILL');
    await started.done;
    await nothingLeftIn(world);
    expect(repeatedWork(await finish(id))).toEqual([]);
  });

  test.concurrent('held to a budget, and then given more', async () => {
    const { world, row, args, calls, finish } = await setUp('fail');
    // It is all spent once seat `b` has failed.
    const budget = row.beforeTrouble ? row.beforeTrouble + 1 : row.calls;
    const { id } = await json(world, [...args, '--max-calls', String(budget)]);
    const held = await json(world, ['runs', 'retry', id]);
    expect(held.code).not.toBe(0);
    expect(held.error.code).toBe('budget');
    expect(calls().length).toBeLessThanOrEqual(budget);
    expect(repeatedWork(await finish(id, '--max-calls', '9'))).toEqual([]);
  });

  test.concurrent('in the sandbox', async (context) => {
    needs(context, 'bwrap');
    const { world, row, has, expectWhole } = await setUp('unlogged');
    const result = await json(world, [kind, ...row.args, '--sandbox']);
    await expectWhole(result);
    expect(result.calls.map(({ sandboxed }) => sandboxed)).toEqual(Array(row.calls).fill(true));
    expect(has('escaped')).toBe(false);
  });
});
