import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { json } from '../support/fake';
import { reviewWorld, SIGN, WRONG_SUM } from './command';

const GATE = ['--fail-on', 'high'];
const RIGHT_SUM = { 'src/sum.js': 'export const sum = (x, y) => x + y;\n' };

async function reviewedBranch(...args: string[]) {
  const world = await reviewWorld();
  world.git('branch', '-M', 'main');
  world.git('checkout', '-qb', 'work');
  world.commit({ ...WRONG_SUM, 'other.js': 'other();\n' });
  world.finds('a', SIGN);
  const first = await world.review(...args);
  world.finds('a');
  return { world, first, id: first.findings[0].id };
}

describe.concurrent('a second look', () => {
  test('shows the finding in full, and only "fixed" clears unchanged code', async () => {
    const { world, id } = await reviewedBranch('--commit', 'HEAD');
    for (const [status, code] of [
      [undefined, 3],
      ['unchecked', 3],
      ['probably fixed', 3],
      ['Fixed', 0],
    ]) {
      world.commit({ 'src/sum.js': `// ${status}\n${SIGN.quote}\n` });
      world.put(world.root, {
        'a.review': JSON.stringify({ summary: 'Scripted.', findings: [], earlier: status && [{ id, status }] }),
      });
      const result = await world.review('-c', ...GATE);
      expect([result.code, result.gone.length], String(status)).toEqual([code, code ? 0 : 1]);
      expect(result.prompts[0]).toContain(SIGN.explanation);
    }
  });

  test('keeps a finding that is called open on rewritten code, also when nothing is sent', async () => {
    const { world, id } = await reviewedBranch('--base', 'main');
    world.commit(RIGHT_SUM);
    world.put(world.root, { 'a.review': JSON.stringify({ findings: [], earlier: [{ id, status: 'open' }] }) });
    expect((await world.review('-c', ...GATE)).code).toBe(3);
    expect(await world.review('-c', ...GATE)).toMatchObject({ code: 3, prompts: [] });
  });

  test('names uncommitted edits that it leaves out, and takes them in when told', async () => {
    const { world, first } = await reviewedBranch('--commit', 'HEAD');
    expect(first.warnings).toEqual([]);
    world.write(RIGHT_SUM);
    expect(await world.review('-c', ...GATE)).toMatchObject({
      code: 3,
      warnings: [expect.stringMatching(/src\/sum.js.*--uncommitted/)],
    });
    expect(await world.review('-c', '--uncommitted', ...GATE)).toMatchObject({ code: 0, gone: [{}], warnings: [] });
  });

  test('calls nothing gone that a narrower scope leaves out, and has it back later', async () => {
    const { world, id } = await reviewedBranch('--base', 'main');
    expect(await world.review('-c', '--path', 'other.js')).toMatchObject({ findings: [], gone: [], outside: [{ id }] });
    expect(await world.review('-c', '--path', '**', ...GATE)).toMatchObject({ code: 3, findings: [{ id }] });
  });

  test('follows a file that is renamed, also when the reviewer gives its old name', async () => {
    const { world, id } = await reviewedBranch('--base', 'main');
    world.git('mv', 'src/sum.js', 'src/total.js');
    world.finds('a', SIGN);
    const { findings } = await world.review('-c', '--uncommitted');
    expect(findings).toMatchObject([{ id, file: 'src/total.js', located: true, state: 'open' }]);
  });

  test('lists a gone finding again as soon as its mend is taken back', async () => {
    const { world, id } = await reviewedBranch('--base', 'main');
    const listed = async () => JSON.parse((await world.cli(['findings', 'show', '--json'])).stdout);
    world.write(RIGHT_SUM);
    expect((await world.review('-c', '--uncommitted')).gone).toMatchObject([{ id }]);
    expect(await listed()).toEqual([]);
    world.git('stash', '-q');
    expect(await listed()).toMatchObject([{ id, number: 1, state: 'open', located: true }]);
    world.git('stash', 'pop', '-q');
    expect(await listed()).toEqual([]);
  });

  test('keeps the review of a renamed branch, though main was reviewed since', async () => {
    const { world, id } = await reviewedBranch('--base', 'main');
    world.git('checkout', '-q', 'main');
    await world.review('--commit', 'HEAD');
    world.git('branch', '-m', 'work', 'renamed');
    world.git('checkout', '-q', 'renamed');
    expect(JSON.parse((await world.cli(['findings', 'show', '--json'])).stdout)).toMatchObject([{ id }]);
  });

  test('begins afresh on another branch, says so, and takes up the first again', async () => {
    const { world, id } = await reviewedBranch('--base', 'main');
    world.git('checkout', '-qb', 'unrelated', 'main');
    world.commit({ 'other.js': 'another();\n' });
    expect(await world.review('-c')).toMatchObject({
      findings: [],
      gone: [],
      warnings: [expect.stringContaining('fresh review')],
    });
    world.git('checkout', '-q', 'work');
    expect(await world.review('-c', ...GATE)).toMatchObject({ code: 3, prompts: [], findings: [{ id }] });
  });

  test('calls nothing gone on another branch after a detached HEAD', async () => {
    const { world } = await reviewedBranch('--commit', 'HEAD');
    world.git('checkout', '-q', '--detach');
    expect((await world.review('-c', ...GATE)).code).toBe(3);
    world.git('checkout', '-qb', 'unrelated', 'main');
    world.commit({ 'other.js': 'another();\n' });
    expect(await world.review('-c')).toMatchObject({ gone: [], warnings: [expect.stringContaining('fresh review')] });
  });

  test('calls nothing gone that a reset left on disk', async () => {
    const { world, id } = await reviewedBranch('--commit', 'HEAD');
    world.git('reset', '-q', 'main');
    expect(await world.review('-c')).toMatchObject({ gone: [], outside: [{ id }] });
    expect((await world.review('-c', '--uncommitted', ...GATE)).code).toBe(3);
  });

  test('leaves out what a merge brought in, also when no base was named', async () => {
    const { world } = await reviewedBranch('--commit', 'HEAD');
    world.git('checkout', '-q', 'main');
    world.commit({ 'theirs.js': 'theirs();\n' });
    world.git('checkout', '-q', 'work');
    world.git('merge', '-q', '--no-edit', 'main');
    expect(await world.review('-c', ...GATE)).toMatchObject({ code: 3, prompts: [] });
  });

  test('keeps the findings of a branch when only its last commit is asked for', async () => {
    const { world, id } = await reviewedBranch('--base', 'main');
    world.commit({ 'other.js': 'edited();\n' });
    await world.review('-c');
    expect(await world.review('-c', '--commit', 'HEAD~0')).toMatchObject({ gone: [], outside: [{ id }] });
  });

  test('follows findings on removed code, and unlocated ones, through a rename', async () => {
    const world = await reviewWorld();
    const rest = 'one();\ntwo();\nthree();\nfour();\nfive();\nsix();\n';
    world.commit({ 'old.js': `checkAccess();\n${rest}` });
    world.write({ 'old.js': rest });
    const unlocated = { severity: 'high', title: 'Slow start', explanation: 'Too many steps.', file: 'old.js' };
    world.finds('a', { ...SIGN, file: 'old.js', quote: 'checkAccess();' }, unlocated);
    await world.review('--uncommitted');
    world.finds('a');
    world.git('mv', 'old.js', 'new.js');
    expect(await world.review('-c')).toMatchObject({ gone: [], findings: [{ file: 'new.js' }, { file: 'new.js' }] });
  });

  test('keeps its starting point when the base has taken the change in', async () => {
    const { world } = await reviewedBranch('--base', 'main');
    world.git('branch', '-f', 'main');
    expect(await world.review('-c', ...GATE)).toMatchObject({ code: 3, prompts: [] });
  });

  test('goes on from a run that an earlier release saved', async () => {
    const { world, first } = await reviewedBranch('--commit', 'HEAD');
    const folder = join(world.home, '.local/state/cli-agents/runs', first.id);
    for (const name of ['job.json', 'state.json']) {
      const isNew = (key) => ['origin', 'anchor', 'unread', 'baseline'].includes(key);
      const saved = JSON.parse(readFileSync(join(folder, name), 'utf8'), (key, value) =>
        isNew(key) ? undefined : value,
      );
      world.put(folder, { [name]: JSON.stringify(saved) });
    }
    world.commit({ 'other.js': 'edited();\n' });
    const second = await world.review('-c', ...GATE);
    expect([second.code, second.prompts[0].match(/^File:/gm).length]).toEqual([3, 1]);
  });

  test('asks only the seat that failed, and --min-seats is partial until it has answered', async () => {
    const { world } = await reviewedBranch('--base', 'main');
    const flags = ['--quorum', '1', '--min-seats', '2', ...GATE];
    world.finds('a', SIGN);
    rmSync(join(world.root, 'b.review'));
    expect((await world.review('--base', 'main', '--agents', 'a,b', ...flags)).code).toBe(4);
    world.finds('b', SIGN);
    expect(await world.review('-c', ...flags)).toMatchObject({
      code: 3,
      calls: [{ seat: 'b' }],
      findings: [{ seats: ['a', 'b'] }],
    });
  });
});

describe.concurrent('a dismissal', () => {
  const PART = { ...SIGN, quote: '(a, b) => a - b' };

  test('hides no other fault under its title, none rated higher, and none on a rewritten line', async () => {
    const { world } = await reviewedBranch('--base', 'main');
    const isDismissed = async (finding) => {
      world.finds('a', finding);
      return (await world.review('--base', 'main', '--uncommitted')).findings[0];
    };
    await world.cli(['findings', 'dismiss', (await isDismissed(PART)).id, '--reason', 'Meant so']);
    expect((await isDismissed({ ...SIGN, severity: 'low' })).dismissed).toBe(true);
    expect((await isDismissed({ ...PART, severity: 'critical' })).dismissed).toBe(false);
    expect((await isDismissed({ ...PART, explanation: 'Strings are coerced without notice.' })).dismissed).toBe(false);
    world.write({ 'src/sum.js': 'export const refund = (a, b) => a - b;\n' });
    expect((await isDismissed(PART)).dismissed).toBe(false);
  });

  test('of an earlier release, which has no rating, covers what it was made for', async () => {
    const { world, id } = await reviewedBranch('--base', 'main');
    const { file, quote, title, explanation } = SIGN;
    const entry = { id, reason: 'Meant so', date: '2026-01-01', file, quote, accounts: [{ title, explanation }] };
    world.put(world.root, { 'baseline.json': JSON.stringify({ version: 1, dismissed: [entry] }) });
    world.finds('a', SIGN);
    expect((await world.review('--base', 'main', '--baseline', '../baseline.json', ...GATE)).code).toBe(0);
  });

  test('keeps the finding from --from until it is restored', async () => {
    const { world, first, id } = await reviewedBranch('--base', 'main');
    const isHandedOn = async () => {
      world.put(world.root, { prompts: '' });
      await json(world, ['ask', '--from', first.id, 'Go on']);
      return readFileSync(join(world.root, 'prompts'), 'utf8').includes(SIGN.title);
    };
    await world.cli(['findings', 'dismiss', id, '--reason', 'Meant so']);
    expect(await isHandedOn()).toBe(false);
    await world.cli(['findings', 'restore', id]);
    expect(await isHandedOn()).toBe(true);
  });
});
