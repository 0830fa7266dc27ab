import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { createLocator } from '../../src/kinds/review/findings/locate';
import { claimOf, createRepository, jobOf, numberedLines } from './support';

describe('in the uncommitted change', () => {
  let repo: Awaited<ReturnType<typeof createRepository>>;
  let locate;

  beforeAll(async () => {
    repo = await createRepository();
    repo.put(repo.root, { 'outside.js': 'line 3;\n' });
    symlinkSync(join(repo.root, 'outside.js'), join(repo.repo, 'out-link.js'));
    symlinkSync(repo.root, join(repo.repo, 'up'));
    repo.commit({ 'inside.js': 'line 3;\n', '.git/private.js': 'line 3;\n' });
    repo.write({ 'src/a.js': `${numberedLines(9)}\tif (x) {\r\n\t\ttwice();\r\n\t}\r\ntwice();\n` });
    const spec = await repo.prepare({ uncommitted: true });
    repo.write({ 'src/a.js': 'edited since\n' });
    locate = (claim) => createLocator(jobOf(spec, { cwd: join(repo.repo, 'src') }))(claimOf(claim));
  });

  test('a path is understood however it is spelt', async () => {
    const absolute = join(repo.repo, 'src/a.js');
    for (const file of [
      './src/a.js',
      absolute,
      `file://${absolute}`,
      'b/src/a.js',
      'src\\a.js',
      'a.js',
      'SRC/A.js:3',
    ]) {
      expect(await locate({ file })).toMatchObject({ file: 'src/a.js', line: 3, located: true });
    }
  });

  test.each([
    ['stays on a range that holds the quote', { line: 2, endLine: 4 }, [2, 4]],
    ['moves to the quote', { line: 7, endLine: 8 }, [3, 3]],
    ['moves from beyond the end', { line: 900, endLine: 900 }, [3, 3]],
    ['ends no later than the file', { line: 3, endLine: 14 }, [3, 3]],
    ['needs no line', { line: null, endLine: null }, [3, 3]],
    ['takes the nearest of two', { quote: 'twice();', line: 20, endLine: 20 }, [13, 13]],
    ['ignores layout', { quote: 'if (x) { twice(); }' }, [10, 12]],
    ['ignores the numbers and signs of the prompt', { quote: ' 4 +line 4;\n 5 +line 5;' }, [4, 5]],
    ['takes the new side of a quoted diff', { quote: '-line four;\n+line 4;\n line 5;' }, [4, 5]],
    ['bridges an ellipsis', { quote: '```js\nline 5;\n...\nline 8;\n```' }, [5, 8]],
  ])('a finding %s', async (_name, claim, [line, endLine]) => {
    expect(await locate(claim)).toMatchObject({ line, endLine, located: true });
  });

  test.each([
    { quote: 'invented();' },
    { quote: 'line 3;\ninvented();' },
    { quote: 'edited since' },
    { quote: '...' },
    { quote: '-line 3;' },
    { quote: null },
    { file: 'src/none.js' },
    { file: 'src' },
    { file: 'nul\0.js' },
    { file: null },
  ])('%j is unlocated', async (claim) => {
    expect(await locate(claim)).toMatchObject({ located: false, line: 3 });
  });

  test('an unchanged file is read, but nothing outside the working tree', async () => {
    expect(await locate({ file: 'inside.js' })).toMatchObject({ line: 1, located: true });
    for (const file of [
      '../outside.js',
      join(repo.root, 'outside.js'),
      'out-link.js',
      'up/outside.js',
      '.git/private.js',
    ]) {
      expect(await locate({ file })).toMatchObject({ file, located: false });
    }
  });
});

test('a commit, the index and a diff are each checked against their own version', async () => {
  const repo = await createRepository();
  repo.commit({ 'src/a.js': numberedLines(40) });
  repo.commit({ 'src/a.js': `${numberedLines(40)}committed\n` });
  const diff = repo.git('show');
  const lineOf = async (spec, quote, file = 'src/a.js') => {
    const { located, line } = await createLocator(jobOf(spec))(claimOf({ quote, file }));
    return located ? line : null;
  };
  const [commit, patch] = [await repo.prepare({ commit: 'HEAD' }), await repo.prepare({ diff: '-' }, { diff })];
  expect(await lineOf(patch, 'line 2;')).toBe(2);

  repo.write({ 'src/a.js': `staged\n${numberedLines(40)}` });
  repo.git('add', '.');
  repo.write({ 'src/a.js': `on\ndisk\n${numberedLines(40)}`, 'README.md': 'on disk\n' });
  const staged = await repo.prepare({ staged: true });
  expect([await lineOf(commit, 'line 2;'), await lineOf(staged, 'line 2;')]).toEqual([2, 3]);
  expect([await lineOf(patch, 'line 2;'), await lineOf(patch, 'committed')]).toEqual([null, 41]);
  for (const spec of [commit, staged]) expect(await lineOf(spec, '# sample', 'README.md')).toBe(1);
});

test('prose is found without its ticks and emphasis, and code is not', async () => {
  const repo = await createRepository();
  const line = '1. Remove `res.links`, **nobody** calls it.';
  repo.write({ 'plan.md': `# Plan\n\n${line}\n`, 'a.js': `// A\n\n${line}\n` });
  const locate = createLocator(jobOf(await repo.prepare({ uncommitted: true })));
  const claim = { line: 1, endLine: 1, quote: 'Remove res.links, nobody calls it.', replacement: 'Keep it.' };
  expect(await locate(claimOf({ ...claim, file: 'plan.md' }))).toMatchObject({
    located: true,
    line: 3,
    quote: line,
    replacement: null,
  });
  expect(await locate(claimOf({ ...claim, file: 'a.js' }))).toMatchObject({ located: false });
  expect(await locate(claimOf({ file: 'plan.md', quote: 'Remove res.send' }))).toMatchObject({ located: false });
});
