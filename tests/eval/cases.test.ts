import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { blamedIn, soundsLikeFix } from '../../src/kinds/eval/cases/message';
import { onlyMoved } from '../../src/kinds/eval/cases/moved';
import { codeTokens, doTheSame } from '../../src/kinds/eval/cases/tokens';
import { callsIn, fakeWorld, json } from '../support/fake';
import { commit, PAST_BUGS, plantHistory } from '../support/past-bugs';
import type { World } from '../support/world';

const list = (world: World, ...args: string[]) => json(world, ['eval', '--list', ...args]);
const code = (...lines: string[]) => lines.map((line) => `${line}\n`).join('');
const many = (amount: number, word: string) => code(...Array.from({ length: amount }, (_, n) => `${word}(${n});`));

async function commitAged(world: World, days: number, message: string, files: Record<string, string>) {
  world.put(world.repo, files);
  world.git('add', '.');
  const env = { GIT_COMMITTER_DATE: new Date(Date.now() - days * 86_400_000).toISOString() };
  await world.run('git', ['commit', '-qm', message], { env });
  return world.git('rev-parse', 'HEAD').trim();
}

test.each([
  ['Fixes: 1a2b3c4d5e6f ("Add it")', ['1a2b3c4d5e6f']],
  ['It was introduced in 1A2B3C4.', ['1a2b3c4']],
  ['A regression from commit\n1a2b3c4d.', ['1a2b3c4d']],
  ['Broken by https://example.com/a/b/commit/1a2b3c4d5', ['1a2b3c4d5']],
  ['Fixes #1234567, see 1a2b3c4d', []],
  ['This reverts commit 1a2b3c4d.', []],
])('%j blames %j', (message, ids) => expect(blamedIn(message)).toEqual(ids));

test('a subject sounds like a fix only if it is about a bug', () => {
  const fixes = [
    'fix(parser): keep the last line',
    'net: Fixed a leak',
    'Avoid a crash on exit',
    'Fix date formatting',
    'Fix type conversion',
  ];
  const others = [
    'Fix a typo',
    'docs: fix the example',
    'Revert "Fix a leak"',
    'Add a prefix',
    'fix(ci): pin Node',
    'Fix documentation',
    'fix(types): widen it',
    'Fix ruff E501',
    'Fix formatting (#12)',
    'Fix type hints',
  ];
  expect([...fixes, ...others].filter(soundsLikeFix)).toEqual(fixes);
});

test.each([
  ['a.py', 'def f():\n    """Old."""\n    return 1', 'def f():\n    """New\n    words."""\n    return 1  # so', true],
  [
    'a.py',
    'def f(a, b=1):\n    c = a',
    'def f(\n    a: dict[str, int],\n    b: int = 1,\n) -> None:\n    c: int = a',
    true,
  ],
  ['a.py', 'x = """Old."""', 'x = """New."""', false],
  ['a.py', 'def f(a: int = 1): pass', 'def f(a: int = 2): pass', false],
  ['a.py', 'if a:\n    b()\n    c()', 'if a:\n    b()\nc()', false],
  ['a.py', 'x = {a: b}\nelse: c', 'x = {a: b}\nelse: d', false],
  ['a.ts', "f('a', (b: string) => b)", 'f(\n"a", (b: string[] | null) => b,\n)', true],
  ['a.ts', 'f({ a: B })', 'f({ a: C })', false],
  ['a.c', '/* Old\nwords */ a();', 'a(); // new', true],
  ['a.c', 'a("http://b");', 'a("http://c");', false],
  ['a.c', 'a(" ");', 'a("");', false],
  ['a.c', 'a * b + c', 'a * (b + c)', false],
])('in %s, %j and %j do the same: %j', (path, one, other, same) =>
  expect(doTheSame(codeTokens(path, one), codeTokens(path, other))).toBe(same),
);

test.each([
  [
    'moved',
    [
      { removed: ['a();', 'b(1);'], added: [] },
      { removed: [], added: ['a();', 'b(1);'] },
    ],
    true,
  ],
  ['wrapped', [{ removed: ['a(b(1));'], added: ['a(', 'b(1),', ');'] }], true],
  ['changed', [{ removed: ['b(1) + 1;'], added: ['b(1);'] }], false],
  [
    'like another by chance',
    [
      { removed: ['b(1);'], added: [] },
      { removed: [], added: ['c();', 'b(1);'] },
    ],
    false,
  ],
])('a line that was %s', (_, edits, moved) => expect(onlyMoved(['b(1);'], edits)).toBe(moved));

describe.concurrent('--list', () => {
  test('takes no move for a cause, unless the order was the bug, and no docstring or annotation for a bug', async () => {
    const world = await fakeWorld();
    const python = (type: string, words: string) => code(`def f(a: ${type}):`, '    """', `    ${words}`, '    """');
    const first = commit(world, 'Add', {
      'a.js': code('stay();', 'one();', 'two();'),
      'order.js': code('open();', 'read();', 'use();', 'close();'),
      'a.py': python('int', 'Old'),
    });
    commit(world, 'Tidy', { 'a.js': code('stay();'), 'b.js': code('more();', 'rest();', 'one();', 'two();') });
    const reordered = commit(world, 'Reorder', { 'order.js': code('open();', 'close();', 'read();', 'use();') });
    commit(world, 'Fix two', { 'b.js': code('more();', 'rest();', 'one();', 'three();') });
    commit(world, 'Fix reading', { 'order.js': code('open();', 'read();', 'use();', 'close();') });
    commit(world, 'Fix f', { 'a.py': python('int', 'New') });
    commit(world, `Take text\n\nFixes: ${first}`, { 'a.py': python('str', 'New'), 'docs/a.md': 'Text.\n' });
    expect((await list(world)).cases.map((each) => each.commit)).toEqual([reordered]);
  });

  test('gives the newest first, within the limit, and calls nobody', async () => {
    const world = await fakeWorld();
    const planted = plantHistory(world);
    const expected = planted.map(({ commit, fix }, at) => ({
      commit,
      subject: `Add ${PAST_BUGS[at].name}()`,
      bugs: [{ fix, source: 'blame', summary: PAST_BUGS[at].fix }],
    }));
    expect(await list(world)).toMatchObject({ code: 0, version: 1, cases: expected.toReversed() });
    expect((await list(world, '--limit', '2')).cases).toEqual(expected.toReversed().slice(0, 2));
    const { stdout, stderr } = await world.cli(['eval', '--list']);
    expect(stdout).toContain(
      `${planted[0].commit.slice(0, 10)}    cause        Add last()\n  ${planted[0].fix.slice(0, 10)}  fix (blame)  Fix last()`,
    );
    expect(stderr).toBe('Looking for fixes in 11 commits.\n');
    expect(callsIn(world)).toEqual([]);
  });

  test('believes a fix that names an ancestor, and joins the bugs of one commit', async () => {
    const world = await fakeWorld();
    world.git('checkout', '-qb', 'other');
    const elsewhere = commit(world, 'Elsewhere');
    world.git('checkout', '-q', 'main');
    const named = commit(world, 'Add a', { 'a.js': code('one();', 'two();') });
    commit(world, 'Add b', { 'b.js': code('three();') });
    const first = commit(world, `Call it later\n\nFixes: ${named.slice(0, 12)} ("Add a")`, { 'b.js': code('four();') });
    const backport = commit(world, `Fix two\n\nFixes: ${elsewhere}`, { 'a.js': code('one();', 'five();') });
    expect((await list(world)).cases).toMatchObject([
      {
        commit: named,
        bugs: [
          { fix: backport, source: 'blame' },
          { fix: first, source: 'named' },
        ],
      },
    ]);
  });

  test('looks through spacing and renames, and past tests, documents, comments and imports', async () => {
    const world = await fakeWorld();
    const around = (word: string) => [`import ${word} from 'x';`, `// ${word}`, many(9, 'keep').trim()];
    commit(world, 'Begin', { 'a.js': code(...around('old')), 'test/a.js': code('old();'), 'NOTES.md': 'old\n' });
    const faulty = commit(world, 'Add', { 'a.js': code(...around('old'), 'wrong();') });
    commit(world, 'Indent', { 'a.js': code(...around('old'), '  wrong();') });
    world.git('mv', 'a.js', 'é "b".js');
    commit(world, 'Rename');
    commit(world, 'Fix it', {
      'é "b".js': code(...around('new'), '  right();'),
      'test/a.js': many(90, 'it'),
      'NOTES.md': 'new\n',
    });
    expect((await list(world)).cases).toMatchObject([{ commit: faulty }]);
  });

  test('gives up where tracing is often wrong', async () => {
    const world = await fakeWorld();
    commit(world, 'One', {
      'two.js': code('a();'),
      'large-fix.js': many(30, 'a'),
      'adds.js': code('a();'),
      'x.js': code('a();'),
    });
    commit(world, 'Other', { 'two.js': code('a();', 'b();'), 'y.js': code('b();') });
    commit(world, 'Large', { 'large.js': many(1001, 'a') });
    commit(world, 'Fix lines of two commits', { 'two.js': code('c();', 'd();') });
    commit(world, 'Fix much', { 'large-fix.js': many(30, 'b') });
    commit(world, 'Fix by adding', { 'adds.js': many(11, 'b') });
    commit(world, 'Fix a file that it never touched', { 'x.js': code('c();'), 'y.js': code('b();', 'c();') });
    commit(world, 'Fix a large commit', { 'large.js': many(1000, 'a') });
    const none = await list(world);
    expect(none).toMatchObject({ code: 0, cases: [], stderr: expect.stringContaining('The history has no case') });
    expect(await json(world, ['eval'])).toMatchObject({
      code: 2,
      error: { message: expect.stringContaining('no case') },
    });
  });

  test('keeps to --since, and to a year between the commit and its fix', async () => {
    const world = await fakeWorld();
    world.git('checkout', '-q', '--orphan', 'old');
    const first = await commitAged(world, 1000, 'Add', { 'a.js': code('a();'), 'b.js': code('b();') });
    await commitAged(world, 900, 'Fix a', { 'a.js': code('c();') });
    await commitAged(world, 10, 'Fix b', { 'b.js': code('d();') });
    expect((await list(world)).cases).toEqual([]);
    expect((await list(world, '--since', '3y')).cases).toMatchObject([{ commit: first, bugs: [{ summary: 'Fix a' }] }]);
  });

  test('traces a new line among old ones, whether those are over a year old or of a large first commit', async () => {
    for (const [days, rest] of [
      [500, 1],
      [50, 1001],
    ]) {
      const world = await fakeWorld();
      world.git('checkout', '-q', '--orphan', 'old');
      await commitAged(world, days, 'Begin', { 'a.js': code('a();', 'b();', 'c();'), 'rest.js': many(rest, 'r') });
      const faulty = await commitAged(world, 30, 'Add', {
        'a.js': code('a();', 'x();', 'b();', 'y();', 'z();', 'c();'),
      });
      await commitAged(world, 20, 'Fix z', { 'a.js': code('a();', 'x();', 'b();', 'y();', 'Z();', 'c();') });
      await commitAged(world, 15, 'Fix b', { 'a.js': code('a();', 'x();', 'B();', 'y();', 'Z();', 'c();') });
      await commitAged(world, 10, 'Fix x', { 'a.js': code('a();', 'X();', 'B();', 'y();', 'Z();', 'c();') });
      const bugs = [{ summary: 'Fix x' }, { summary: 'Fix z' }];
      expect((await list(world)).cases).toMatchObject([{ commit: faulty, bugs }]);
    }
  });

  test('says that a clone is shallow, and blames nothing on its edge', async () => {
    const world = await fakeWorld();
    const planted = plantHistory(world);
    const inClone = (depth: number) => {
      world.git('clone', '-q', '--depth', String(depth), `file://${world.repo}`, join(world.root, `d${depth}`));
      return list(world, '--cwd', join(world.root, `d${depth}`));
    };
    expect(await inClone(3)).toMatchObject({ code: 2, error: { message: expect.stringContaining('shallow') } });
    expect(await inClone(7)).toMatchObject({
      cases: [{ commit: planted[4].commit }],
      stderr: expect.stringContaining('shallow'),
    });
  });

  test('goes on past a file that the clone lacks, and says so', async () => {
    const world = await fakeWorld();
    const planted = plantHistory(world);
    const blob = world.git('rev-parse', `${planted[0].commit}:src/last.js`).trim();
    rmSync(join(world.repo, '.git/objects', blob.slice(0, 2), blob.slice(2)));
    const { cases, stderr } = await list(world);
    expect(cases).toHaveLength(4);
    expect(stderr).toContain('could not trace 1 commit');
  });

  test("starts no program of the repository's, and needs no file that its settings name", async () => {
    const world = await fakeWorld();
    plantHistory(world, PAST_BUGS.slice(0, 1));
    world.put(world.repo, { '.git/info/attributes': '*.js diff=spy\n' });
    world.git('config', 'diff.spy.textconv', 'touch ran; cat');
    world.git('config', 'blame.ignoreRevsFile', 'missing');
    expect((await list(world)).cases).toHaveLength(1);
    expect(world.has('ran')).toBe(false);
    // The controls.
    expect(() => world.git('blame', 'src/last.js')).toThrow('missing');
    world.git('blame', '--no-ignore-revs-file', 'src/last.js');
    expect(world.has('ran')).toBe(true);
  });
});

describe.concurrent('--cases', () => {
  test('takes what --list printed, and what a user adds to it', async () => {
    const world = await fakeWorld();
    const [one] = plantHistory(world);
    const { cases } = await list(world);
    const added = { commit: one.commit.slice(0, 8), bugs: [{ fix: 'HEAD', note: 'mine' }] };
    world.put(world.repo, {
      'cases.json': `\ufeff${JSON.stringify({ version: 1, cases: [...cases, cases[0], added] }, null, 2).replaceAll('\n', '\r\n')}`,
    });
    cases[4].bugs.push({ fix: cases[0].bugs[0].fix, source: 'manual', summary: PAST_BUGS[4].fix });
    expect((await list(world, '--cases', 'cases.json')).cases).toEqual(cases);
  });

  test('names the fault of a file that will not do', async () => {
    const world = await fakeWorld();
    plantHistory(world);
    const withCase = (each: object) => JSON.stringify({ version: 1, cases: [each] });
    for (const [text, message] of [
      ['', 'is empty'],
      ['{"cases": [],}', 'is not JSON'],
      ['{"version": 2, "cases": []}', 'version must be 1'],
      ['{"cases": []}', 'holds no case'],
      [withCase({ commit: 'HEAD~', bugs: [{ fixx: 'HEAD' }] }), "cases[0].bugs[0].fix must be a commit's id"],
      [withCase({ commit: '--all', bugs: [{ fix: 'HEAD' }] }), 'cases[0].commit must be'],
      [withCase({ commit: 'abcdef1', bugs: [{ fix: 'HEAD' }] }), 'Case 1 of c.json names "abcdef1"'],
      [withCase({ commit: 'HEAD', bugs: [{ fix: 'HEAD~' }] }), 'no later than its commit'],
      [JSON.stringify({ cases: Array(501).fill({ commit: 'HEAD~', bugs: [{ fix: 'HEAD' }] }) }), 'at most 500'],
    ]) {
      world.put(world.repo, { 'c.json': text });
      const result = await json(world, ['eval', '--cases', 'c.json']);
      expect(result).toMatchObject({ code: 2, error: { message: expect.stringContaining(message) } });
    }
    expect(callsIn(world)).toEqual([]);
  });
});
