import { expect, test } from 'vitest';
import { redactorFor } from '../../src/secrets/redactor';
import { createRepository, filesOf, jobOf, numberedLines, prepareReview, textOf } from './support';

const START = numberedLines(40);
const edited = (...lines) => lines.reduce((text, line) => text.replace(`line ${line};`, `edit ${line};`), START);
const changedLines = (spec) => [...textOf(spec).matchAll(/^ *\d+ \+(.*)/gm)].map(([, text]) => text);

/** `work` edits line 3 of a shared file. On `main`, a colleague edits line 30 and adds a file. */
async function diverged({ ours = true, theirs = edited(30) } = {}) {
  const repo = await createRepository();
  repo.commit({ 'shared.js': START });
  repo.git('branch', 'work');
  repo.write({ 'shared.js': theirs, 'theirs.js': 'theirs();\n' });
  repo.git('add', '--all');
  repo.git('commit', '-qm', 'Their words', '--author', 'Other <other@example.com>');
  repo.git('checkout', '-q', 'work');
  if (ours) repo.commit({ 'shared.js': edited(3) });
  const again = (review, options = {}) =>
    prepareReview(
      { ...options, continue: true },
      {
        cwd: repo.repo,
        focus: '',
        redactor: redactorFor({}),
        warn() {},
        signal: new AbortController().signal,
        parent: { id: 'earlier', startedAt: new Date().toISOString(), job: jobOf(review), state: {} },
      },
    );
  return { ...repo, again };
}

test('a merge from upstream shows only what the merger wrote, staged or committed', async () => {
  const repo = await diverged();
  repo.git('merge', '-q', '--no-commit', 'main');
  repo.write({ 'shared.js': edited(3, 15, 30) });
  repo.git('add', '--all');
  expect(changedLines(await repo.prepare({ staged: true }))).toEqual(['edit 15;']);
  expect(changedLines(await repo.prepare({ base: 'main', uncommitted: true }))).toEqual(['edit 3;', 'edit 15;']);
  repo.commit();
  const objects = repo.git('count-objects');
  const spec = await repo.prepare({ commit: 'HEAD' });
  expect(changedLines(spec)).toEqual(['edit 15;']);
  expect(spec.messages).toEqual(['next']);
  expect(repo.git('count-objects')).toBe(objects);
});

test("the resolution of a conflict is the merger's own", async () => {
  const repo = await diverged({ theirs: START.replace('line 3;', 'other 3;') });
  expect(() => repo.git('merge', '-q', 'main')).toThrow();
  repo.commit({ 'shared.js': START.replace('line 3;', 'both 3;') });
  expect(changedLines(await repo.prepare({ commit: 'HEAD' }))).toEqual(['both 3;']);
});

test('a merge that lands a branch shows that branch', async () => {
  const repo = await diverged();
  repo.git('checkout', '-q', 'main');
  repo.git('merge', '-q', '--no-edit', 'work');
  expect(changedLines(await repo.prepare({ commit: 'HEAD' }))).toEqual(['edit 3;']);
});

test.each(['merge', 'rebase'])('a second look after a %s leaves out their edit of the same file', async (how) => {
  const repo = await diverged();
  const first = await repo.prepare({ commit: 'HEAD' });
  repo.git(how, '-q', 'main');
  const second = await repo.again(first);
  expect(changedLines(second)).toEqual(['edit 3;']);
  repo.commit({ 'shared.js': edited(3, 15, 30) });
  expect(changedLines(await repo.again(second))).toEqual(['edit 3;', 'edit 15;']);
});

test('a second look after a pull keeps pushed commits of the author, and no others', async () => {
  const repo = await diverged({ ours: false });
  repo.git('update-ref', 'refs/remotes/origin/work', 'main');
  repo.git('branch', '-qD', 'main');
  repo.git('reflog', 'expire', '--expire=all', '--all');
  repo.write({ 'shared.js': edited(3) });
  const first = await repo.prepare({ uncommitted: true });
  repo.git('merge', '-q', '--autostash', 'origin/work');
  repo.commit();
  repo.git('update-ref', 'refs/remotes/origin/work', 'HEAD');
  expect(changedLines(await repo.again(first))).toEqual(['edit 3;']);
});

test('what another branch already had is no change', async () => {
  const repo = await diverged({ ours: false });
  repo.write({ 'mine.js': 'mine();\n' });
  const first = await repo.prepare({ uncommitted: true });
  repo.git('checkout', '-q', 'main');
  expect(filesOf(await repo.again(first))).toEqual(['mine.js']);
});
