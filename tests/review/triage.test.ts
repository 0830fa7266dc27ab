import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { withNumbers } from '../../src/kinds/review/findings/numbers';
import { SEVERITIES } from '../../src/kinds/review/severity';
import { callsIn, fakeWorld, json, shell } from '../support/fake';
import { connect } from '../support/mcp';
import { inTerminal } from '../support/portable';
import { reviewWorld } from './command';

async function worldWith(amount: number) {
  const world = await reviewWorld();
  const faults = Array.from({ length: amount }, (_, index) => ({
    severity: SEVERITIES[3 - (index % 4)],
    title: `Fault ${index} has a title that is far too long to fit on one line of a narrow terminal`,
    explanation: `Explanation ${index}.`,
    file: `src/some/deep/folder/file${index}.js`,
    line: 1,
    quote: `export const value${index} = wrong(${index});`,
  }));
  world.write(Object.fromEntries(faults.map(({ file, quote }) => [file, `${quote}\n`])));
  world.finds('a', ...faults);
  world.finds('b', ...faults.slice(0, 2));
  async function onTerminal(line: string, rows = 50) {
    world.put(world.root, { line: `stty cols 80 rows ${rows}; export TERM=xterm NO_COLOR=1; ${line}` });
    const { stdout, code } = await shell(world, inTerminal(`sh ${world.root}/line`));
    return { text: stdout.replaceAll('\r', ''), code };
  }
  return { ...world, onTerminal };
}

describe('numbers', () => {
  it('run from 1 without a gap, worst first, with those set aside last', () => {
    const finding = fc.record({ severity: fc.constantFrom(...SEVERITIES), dismissed: fc.boolean() });
    fc.assert(
      fc.property(fc.array(finding), (findings) => {
        const numbered = withNumbers(findings);
        const ranks = numbered.map(({ severity, dismissed }) => SEVERITIES.indexOf(severity) + (dismissed ? 4 : 0));
        expect(ranks).toEqual(ranks.toSorted());
        expect(numbered.map(({ number }) => number)).toEqual(findings.map((_, index) => index + 1));
      }),
      { seed: 1 },
    );
  });
});

describe('triage', () => {
  it('lists many findings on a terminal, unless the run is not saved', async () => {
    const { onTerminal } = await worldWith(13);
    const { text } = await onTerminal('cli-agents review --uncommitted --agents a,b -q');
    expect(text).toMatch(/^ 1 CRITICAL .*file11\.js:1 +Fault 11/m);
    expect(text).toMatch(/^13 LOW [\s\S]*cli-agents fix/m);
    expect(text.split('\n').length).toBeLessThan(26);
    expect(text.split('\n').filter((line) => line.length > 80)).toEqual([]);
    const unsaved = await onTerminal('cli-agents review --uncommitted -q --no-save');
    expect(unsaved.text).toContain('Explanation 12.');
    expect((await onTerminal('cd src && cli-agents findings')).text).toContain('13 findings');
  });

  it('dismisses and restores several, all or nothing, and keeps the numbers', async () => {
    const world = await worldWith(3);
    const { findings } = await world.review('--uncommitted');
    expect(findings.map(({ number }) => number)).toEqual([1, 2, 3]);
    const run = (...args) => world.cli(['findings', ...args]);
    const dismissed = async () =>
      JSON.parse((await run('show', '--json')).stdout).flatMap((each) => (each.dismissed ? each.number : []));
    expect((await run('dismiss', '1', '9')).code).toBe(2);
    expect((await run('dismiss', '1', '--baseline', 'team.json')).stderr).toContain('needs a --reason');
    expect(JSON.parse((await run('dismiss', '2', findings[2].id, '--json')).stdout)).toHaveLength(2);
    expect((await run('restore', '2', '1')).code).toBe(2);
    expect(await dismissed()).toEqual([2, 3]);
    expect(JSON.parse((await run('restore', '3', '--json')).stdout)).toMatchObject([{ id: findings[2].id }]);
    expect((await run('show', '3')).stdout).toMatch(/^3\. LOW Fault 0[\s\S]*Explanation 0\./);
    expect((await run('list')).stdout).toMatch(new RegExp(`^${findings[1].id}  Fault 1.*\\n$`));

    const { call, client } = await connect(world);
    expect((await call('dismiss', { findings: [1] })).dismissed).toMatchObject([{ id: findings[0].id }]);
    expect((await call('findings', {})).findings.map((each) => each.dismissed)).toEqual([true, true, false]);
    expect((await call('findings', { findings: 3 })).findings).toMatchObject([{ explanation: 'Explanation 0.' }]);
    expect((await call('findings', { findings: ['9'] })).text).toContain('The findings tool');
    await client.close();
  });

  it('pages long output for a person, and keeps the exit code', async () => {
    const world = await worldWith(4);
    const pager = `PAGER='echo $LESS >${world.root}/paged; head -1'`;
    const first = await world.onTerminal(`${pager} cli-agents review --uncommitted -q --fail-on low`, 10);
    expect(first).toEqual({ code: 3, text: expect.stringMatching(/^Review of .*\n$/) });
    expect(readFileSync(join(world.root, 'paged'), 'utf8')).toBe('FRX\n');
    const show = 'cli-agents findings show 1 2 3 4';
    for (const line of [`${pager} CLAUDECODE=1 ${show}`, `${pager} ${show} | cat`, `PAGER=no-such-pager ${show}`])
      expect(await world.onTerminal(line, 10)).toEqual({ code: 0, text: expect.stringContaining('Explanation 0.') });
  });
});

it('a restored finding comes back in a second look, though the reviewers had kept quiet about it', async () => {
  const world = await fakeWorld(`
    const isTold = read().includes('Meant so');
    const fault = { severity: 'high', title: 'Wrong sign', explanation: 'It subtracts.', file: 'a.js', line: 1, quote: 'a - b' };
    answer(JSON.stringify({ summary: 'Scripted.', findings: isTold ? [] : [fault] }));`);
  world.put(world.repo, { 'a.js': 'sum(a - b);\n' });
  const gate = async (change: string) => (await json(world, ['review', change, '--fail-on', 'high'])).code;
  const [{ id }] = (await json(world, ['review', '--uncommitted'])).findings;
  await world.cli(['findings', 'dismiss', id, '--reason', 'Meant so']);
  expect([await gate('--uncommitted'), await gate('-c'), callsIn(world).length]).toEqual([0, 0, 2]);
  await world.cli(['findings', 'restore', id]);
  expect(await gate('-c')).toBe(3);
});

it('a finding that was mended elsewhere comes back when that is undone, though its test stays', async () => {
  const world = await fakeWorld(`
    const prompt = read();
    const earlier = [...prompt.matchAll(/^\\{"id":"(\\w+)"/gm)].map(([, id]) => ({ id, status: prompt.includes('+guard') ? 'fixed' : 'open' }));
    const fault = { severity: 'high', title: 'No guard', explanation: 'Anyone can.', file: 'a.js', line: 1, quote: 'erase(all);' };
    answer(JSON.stringify({ summary: 'Scripted.', findings: earlier.length ? [] : [fault], earlier }));`);
  const gate = async (change: string) => (await json(world, ['review', change, '--fail-on', 'high'])).code;
  world.put(world.repo, { 'a.js': 'erase(all);\n' });
  expect(await gate('--uncommitted')).toBe(3);
  world.put(world.repo, { 'src/sum.js': 'guard();\n', 'test/guard.js': 'check();\n' });
  expect(await gate('-c')).toBe(0);
  world.git('checkout', '.');
  expect(await gate('-c')).toBe(3);
});
