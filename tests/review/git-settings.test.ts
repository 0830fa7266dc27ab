import { existsSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { createRepository, filesOf, numberedLines, refusal, textOf } from './support';

async function repositoryWithTripwire() {
  const repo = await createRepository();
  const [program, mark] = [join(repo.home, 'tripwire'), join(repo.home, 'ran')];
  repo.put(repo.home, { tripwire: `#!/bin/sh\n: > '${mark}'\nexit 1\n` });
  return { ...repo, program, tripped: () => existsSync(mark) };
}

test.each([
  'diff.external',
  'diff.mine.command',
  'diff.mine.textconv',
  'core.fsmonitor',
  'filter.mine.clean',
  'filter.mine.process',
  'filter.a=b.clean',
])('%s never runs, though git diff runs it', async (key) => {
  const repo = await repositoryWithTripwire();
  const filter = key.includes('=') ? 'a=b' : 'mine';
  repo.commit({ '.gitattributes': `* diff=mine filter=${filter}\n` });
  repo.write({ 'README.md': '# edited\n' });
  repo.git('config', key, repo.program);
  repo.git('config', `filter.${filter}.required`, String(key.startsWith('filter')));
  vi.stubEnv('GIT_CONFIG', '/dev/null');

  expect(textOf(await repo.prepare({ uncommitted: true }, { hide: ['!README.md'] }))).toContain('+# edited');
  expect(repo.tripped()).toBe(false);
  await repo.run('git', ['diff']);
  expect(repo.tripped()).toBe(true);
});

test('a partial clone is not fetched into, though git diff does that', async () => {
  const repo = await repositoryWithTripwire();
  repo.commit({ 'README.md': '# edited\n' });
  repo.git('config', 'uploadpack.allowFilter', 'true');
  const cwd = join(repo.root, 'partial');
  repo.git('clone', '-q', '--filter=blob:none', `file://${repo.repo}`, cwd);
  repo.git('-C', cwd, 'config', 'remote.origin.uploadpack', repo.program);

  await expect(repo.prepare({ commit: 'HEAD' }, { cwd })).rejects.toMatchObject(refusal(/partial clone/, /git diff/));
  expect(repo.tripped()).toBe(false);
  await repo.run('git', ['-C', cwd, 'diff', 'HEAD~1']);
  expect(repo.tripped()).toBe(true);
});

test('the index stays as it was, though git diff rewrites it', async () => {
  const repo = await createRepository();
  const index = () => readFileSync(join(repo.repo, '.git/index'));
  utimesSync(join(repo.repo, 'README.md'), 1, 1);
  repo.write({ 'untracked.js': '1\n' });
  const before = index();
  for (const options of [{}, { uncommitted: true }, { staged: true }]) await repo.prepare(options);
  expect(index()).toEqual(before);
  repo.git('diff');
  expect(index()).not.toEqual(before);
});

test('display settings change nothing, though they change git diff', async () => {
  const repo = await createRepository();
  repo.commit({ 'é.js': `${numberedLines(20)}\nend\n`, 'old.js': numberedLines(20, 'old') });
  repo.git('mv', 'old.js', 'new.js');
  repo.write({ 'é.js': `${numberedLines(20)}\nchanged\n` });
  const [ours, plain] = [await repo.prepare({ uncommitted: true }), repo.git('diff', 'HEAD')];
  repo.put(repo.home, {
    '.gitconfig': `[color]\nui = always\n[core]\nquotePath = false\nbigFileThreshold = 1\n[diff]\nnoprefix = true
      context = 0\nrenames = false\nrelative = true\nsuppressBlankEmpty = true\nalgorithm = patience\n`,
  });
  vi.stubEnv('GIT_DIFF_OPTS', '-u0');
  vi.stubEnv('GIT_GLOB_PATHSPECS', '1');
  expect(await repo.prepare({ uncommitted: true })).toEqual(ours);
  expect(repo.git('diff', 'HEAD')).not.toEqual(plain);
});

test('a file that git stores encrypted is never sent decrypted, though one under a harmless filter is', async () => {
  const repo = await createRepository();
  repo.git('config', 'filter.git-crypt.clean', 'tr a-z n-za-m');
  repo.git('config', 'filter.tidy.clean', 'cat');
  repo.commit({ '.gitattributes': '*.key filter=git-crypt\n*.txt filter=tidy\n', 'old.key': 'hunter2\n' });
  repo.git('checkout', '-qb', 'topic');
  repo.commit({ 'topic.js': '1\n' });
  utimesSync(join(repo.repo, 'old.key'), 1, 1);
  expect(filesOf(await repo.prepare({}))).toEqual(['topic.js']);

  repo.write({ 'new.key': 'hunter2\n', 'notes.txt': 'in the open\n' });
  const spec = await repo.prepare({ uncommitted: true });
  expect(JSON.stringify(spec)).not.toContain('hunter2');
  expect(textOf(spec)).toContain('in the open');
  const reason = 'stored through the git filter git-crypt';
  expect([spec.skipped, spec.unreviewable]).toEqual([['old.key', 'new.key'].map((file) => ({ file, reason })), []]);

  repo.write({ 'src/.gitattributes': '*.js filter=git-crypt\n', 'src/sum.js': 'steal();\n' });
  const { unreviewable } = await repo.prepare({ uncommitted: true, exclude: '*.key' });
  expect(unreviewable).toEqual([{ file: 'src/sum.js', reason: expect.stringContaining('edits .gitattributes') }]);
});

test('the GIT_DIR that a hook inherits does not make a sub-folder the top, though it does for git', async () => {
  const repo = await createRepository();
  repo.write({ 'src/sum.js': 'edited\n' });
  const [cwd, GIT_DIR] = [join(repo.repo, 'src'), join(repo.repo, '.git')];
  vi.stubEnv('GIT_DIR', GIT_DIR);
  const spec = await repo.prepare({ uncommitted: true }, { cwd });
  expect([spec.root, filesOf(spec)]).toEqual([repo.repo, ['src/sum.js']]);
  expect(repo.git('-C', cwd, `--git-dir=${GIT_DIR}`, 'rev-parse', '--show-toplevel').trim()).toBe(cwd);
});

test('a repository of another user is refused with the remedy', async () => {
  const repo = await createRepository();
  vi.stubEnv('GIT_TEST_ASSUME_DIFFERENT_OWNER', '1');
  await expect(repo.prepare({ staged: true })).rejects.toMatchObject(refusal(/another user/, /safe\.directory/));
});
