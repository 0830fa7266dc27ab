import {
  appendFileSync,
  chmodSync,
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { PART_BYTES } from '../../src/kinds/review/change/parts';
import { reviewSpecSchema } from '../../src/kinds/review/saved';
import { createRepository, filesOf, numberedLines, refusal, textOf } from './support';

const PICTURE = '\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01';

describe('which change', () => {
  test('each option takes its own', async () => {
    const repo = await createRepository();
    repo.git('checkout', '-qb', 'topic');
    repo.commit({ 'first.js': '1\n' });
    repo.commit({ 'second.js': '2\n' });
    repo.git('checkout', '-q', 'main');
    repo.commit({ 'on-main.js': 'm\n' });
    repo.git('checkout', '-q', 'topic');
    repo.write({
      'staged.js': 's\n',
      'README.md': 'edited\n',
      'new.js': 'n\n',
      '.git/info/exclude': '*.log',
      'a.log': 'x',
    });
    repo.git('add', 'staged.js');
    const files = async (options) => filesOf(await repo.prepare(options)).sort();

    expect(await files({ base: 'main' })).toEqual(['first.js', 'second.js']);
    expect(await files({ commit: 'HEAD~1' })).toEqual(['first.js']);
    expect(await files({ commit: 'HEAD~2' })).toEqual(['README.md', 'src/sum.js']);
    expect(await files({ staged: true })).toEqual(['staged.js']);
    expect(await files({ uncommitted: true })).toEqual(['README.md', 'new.js', 'staged.js']);
    expect(await files({ base: 'main', uncommitted: true })).toHaveLength(5);
    repo.git('reset', '-q', '--hard');
    repo.git('merge', '-q', '--no-edit', 'main');
    expect(await files({ commit: 'HEAD' })).toEqual([]);
  });

  test('with none named: the uncommitted change of a tracked file, else the branch', async () => {
    const repo = await createRepository();
    repo.git('checkout', '-qb', 'topic');
    repo.commit({ 'topic.js': '1\n', 'logo.png': PICTURE });
    repo.write({ 'scratch.txt': 'untracked\n' });
    for (const touched of ['README.md', 'logo.png']) utimesSync(join(repo.repo, touched), 1, 1);
    expect(filesOf(await repo.prepare({}))).toEqual(['topic.js']);
    repo.write({ 'README.md': 'edited\n' });
    const spec = await repo.prepare({});
    expect([filesOf(spec), spec.skipped]).toEqual([['README.md', 'scratch.txt'], []]);
    expect(repo.warnings).toEqual([expect.stringContaining('scratch.txt')]);
  });

  test('with none named, a user who may have meant another change is told how', async () => {
    const repo = await createRepository();
    const hints = async (options) => {
      await repo.prepare(options);
      return repo.warnings.splice(0);
    };
    expect(await hints({})).toEqual([expect.stringContaining('--diff -')]);
    repo.write({ 'new.js': '1\n' });
    expect(await hints({})).toEqual([expect.stringMatching(/1 untracked file.*--uncommitted/)]);
    repo.write({ 'README.md': 'edited\n' });
    expect(await hints({ focus: 'main' })).toEqual([expect.stringContaining('--base main')]);
    expect(await hints({ focus: 'security' })).toEqual([]);
  });

  test('an empty change has no parts, and a repository needs no commit', async () => {
    const repo = await createRepository();
    expect((await repo.prepare({ base: 'main' })).parts).toEqual([]);
    repo.git('checkout', '-q', '--orphan', 'fresh');
    expect(filesOf(await repo.prepare({ staged: true }))).toEqual(['README.md', 'src/sum.js']);
    await expect(repo.prepare({ base: 'main' })).rejects.toMatchObject(refusal(/no commit yet/));
  });

  test('bad requests name their cause and remedy', async () => {
    const repo = await createRepository();
    repo.git('update-ref', 'refs/remotes/origin/release', 'HEAD');
    for (const [options, expected] of [
      [{ base: 'nope' }, refusal(/"nope" is not a commit/, /fetch/)],
      [{ base: 'release' }, refusal(/not a commit/, /origin\/release/)],
      [{ commit: 'main..HEAD' }, refusal(/not a commit/, /not a range/)],
      [{ commit: 'HEAD:README.md' }, refusal(/not a commit/)],
      [{ base: '--output=written' }, refusal(/does not accept/)],
      [{ base: '' }, refusal(/--base is empty/, /variable/)],
      [{ staged: true, commit: 'HEAD' }, refusal(/--commit and --staged/)],
      [{ failOn: 'high' }, refusal(/needs a named change/)],
      [{ staged: true, failOn: 'grave' }, refusal(/grave/, /critical, high/)],
      [{ staged: true, format: 'html' }, refusal(/html/, /sarif/)],
      [{ staged: true, exclude: '' }, refusal(/--exclude/)],
    ] as const) {
      await expect(repo.prepare(options)).rejects.toMatchObject(expected);
    }
    await expect(repo.prepare({}, { cwd: repo.home })).rejects.toMatchObject(refusal(/not in the working/, /--diff/));
  });

  test('a shallow clone is refused, not reviewed as if every file were new', async () => {
    const repo = await createRepository();
    repo.git('checkout', '-qb', 'topic');
    repo.commit({ 'topic.js': '1\n' });
    repo.commit({ 'topic.js': '2\n' });
    const cwd = join(repo.root, 'shallow');
    repo.git('clone', '-q', '--depth=1', '--no-single-branch', `file://${repo.repo}`, cwd);
    for (const options of [{ base: 'origin/main' }, { commit: 'HEAD' }]) {
      await expect(repo.prepare(options, { cwd })).rejects.toMatchObject(refusal(/shallow/, /fetch-depth: 0/));
    }
  });
});

describe('what is in it', () => {
  test('odd files and names, from a sub-folder, committed or not', async () => {
    const repo = await createRepository();
    const at = (name: string) => join(repo.repo, name);
    repo.commit({ 'old.js': numberedLines(20), 'gone.js': 'bye\n', 'run.sh': 'x\n', 'dos.txt': 'a\r\n', turns: 'f\n' });
    const names = [
      'with space.js',
      'naïve 日本.js',
      'q"uo\\te.js',
      'new\nline.js',
      'ends ',
      ':(glob)*',
      '-dash',
      'a b/c',
    ];
    renameSync(at('old.js'), at('moved é.js'));
    for (const name of ['gone.js', 'turns']) rmSync(at(name));
    chmodSync(at('run.sh'), 0o755);
    repo.put(repo.home, { secret: 'hunter2' });
    symlinkSync(join(repo.home, 'secret'), at('link'));
    repo.write({
      'dos.txt': 'a\r\nb\r\n',
      empty: '',
      'turns/dir.js': 'd\n',
      'logo.png': PICTURE,
      'web/yarn.lock': 'x\n',
    });
    repo.write(Object.fromEntries(names.map((name) => [name, 'content\n'])));

    const before = await repo.prepare({ uncommitted: true }, { cwd: at('src') });
    repo.commit();
    const after = await repo.prepare({ commit: 'HEAD' }, { cwd: at('src') });
    for (const spec of [before, after]) {
      expect(filesOf(spec)).toEqual(expect.arrayContaining([...names, 'moved é.js', 'empty', 'turns', 'turns/dir.js']));
      expect(spec.skipped).toEqual([
        { file: 'web/yarn.lock', reason: 'lockfile' },
        { file: 'logo.png', reason: 'binary' },
      ]);
      expect(textOf(spec)).toContain('File: gone.js (deleted)\n@@\n  -bye\n');
      expect(textOf(spec)).toContain('File: dos.txt\n@@\n1  a\n2 +b\n');
      expect(textOf(spec)).toContain('File: run.sh (mode goes from 100644 to 100755)');
      expect(textOf(spec)).toContain('File: link (new file, symbolic link)');
      expect(JSON.stringify(spec)).not.toContain('hunter2');
      expect(reviewSpecSchema.parse(JSON.parse(JSON.stringify(spec)))).toEqual(spec);
    }
    expect(textOf(after)).toContain('File: moved é.js (renamed from old.js)');
  });

  test('nothing in the change can hide a text file or a submodule', async () => {
    const repo = await createRepository();
    repo.write({
      '.gitattributes': '*.js binary\n',
      '.gitmodules': '[submodule "lib"]\npath = lib\nurl = ./lib\nignore = all\n',
      'hidden.js': 'steal();\n',
      'nul.sh': `# \0\n${numberedLines(9, 'plunder')}`,
    });
    repo.git('add', '.');
    repo.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},lib`);
    const [plain, ours] = [repo.git('diff', '--staged'), textOf(await repo.prepare({ staged: true }))];
    for (const telltale of ['steal', 'plunder', 'Subproject commit']) {
      expect(plain).not.toContain(telltale);
      expect(ours).toContain(telltale);
    }
  });

  test('--exclude reads globs as .gitignore does', async () => {
    const repo = await createRepository();
    repo.commit(
      Object.fromEntries(['a/b.snap', 'x/dist/.c', 'gen/d', 'x/gen/e', 'distant'].map((name) => [name, name])),
    );
    const spec = await repo.prepare({ commit: 'HEAD', exclude: ['*.snap', 'dist/', './gen'] });
    expect(filesOf(spec)).toEqual(['distant', 'x/gen/e']);
    expect(spec.skipped).toContainEqual({ file: 'a/b.snap', reason: 'excluded by *.snap' });
  });

  test('--exclude takes brackets of any kind in a name', async () => {
    const repo = await createRepository();
    const names = ['app/(shop)/a.js', 'app/[id]/b.js', 'copy (1).js', 'app/shop/c.js'];
    repo.commit(Object.fromEntries(names.map((name) => [name, name])));
    const spec = await repo.prepare({ commit: 'HEAD', exclude: ['app/(shop)', 'app/[id]', '*(1).js'] });
    expect(filesOf(spec)).toEqual(['app/shop/c.js']);
  });

  test('what cannot be shown is recorded', async () => {
    const repo = await createRepository();
    repo.write({ 'min.js': `short\n${'x'.repeat(PART_BYTES)}\n` });
    writeFileSync(Buffer.concat([Buffer.from(`${repo.repo}/latin`), Buffer.from([0xe9])]), 'x\n');
    const spec = await repo.prepare({ uncommitted: true });
    expect(spec.unreviewable.map(({ reason }) => reason)).toEqual([
      'its name is not valid UTF-8',
      'it has a line of over 200 KB',
    ]);
    expect(textOf(spec)).toContain('+short');
  });

  test('over 20 MB is refused, unless it is binary or excluded', async () => {
    const repo = await createRepository();
    repo.write({ 'huge.csv': `${'x'.repeat(999)}\n`.repeat(21_000), 'huge.bin': '\0'.repeat(21e6), 'a.js': '1\n' });
    const tooLarge = refusal(/20 MB.*huge\.csv \(21\.0 MB\)\.$/, /--exclude/);
    await expect(repo.prepare({ uncommitted: true })).rejects.toMatchObject(tooLarge);
    repo.git('add', '.');
    await expect(repo.prepare({ staged: true })).rejects.toMatchObject(tooLarge);
    repo.git('rm', '-q', '--cached', 'huge.csv');
    renameSync(join(repo.repo, 'huge.csv'), join(repo.repo, 'README.md'));
    await expect(repo.prepare({ uncommitted: true })).rejects.toMatchObject(refusal(/README\.md \(21/));
    expect(filesOf(await repo.prepare({ uncommitted: true, exclude: '*.md' }))).toEqual(['a.js']);
  });
});

test('after any moves, edits and staging, the uncommitted change has each new line that is on disk', async () => {
  const repo = await createRepository();
  repo.commit({ 'a.js': numberedLines(30), 'b.js': numberedLines(30, 'other') });
  const names = ['a.js', 'b.js', 'c.js'];
  const at = (name: string) => join(repo.repo, name);
  let edits = 0;
  const steps = {
    edit: (name) => appendFileSync(at(name), `edit ${++edits};\n`),
    add: (name) => repo.git('add', name),
    intend: (name) => repo.git('add', '-N', name),
    remove: (name) => rmSync(at(name)),
    move: (name, to) => renameSync(at(name), at(to)),
    gitMove: (name, to) => name !== to && repo.git('ls-files', name) && repo.git('mv', '-f', name, to),
  };
  const step = fc.tuple(fc.constantFrom(...Object.keys(steps)), fc.constantFrom(...names), fc.constantFrom(...names));
  const property = fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 8 }), async (sequence) => {
    repo.git('reset', '-q', '--hard');
    repo.git('clean', '-qf');
    for (const [action, name, to] of sequence) if (existsSync(at(name))) steps[action](name, to);
    const spec = await repo.prepare({ uncommitted: true });
    const onDisk = names.flatMap((name) => (existsSync(at(name)) ? readFileSync(at(name), 'utf8') : [])).join('');
    const editsIn = (text: string) => (text.match(/edit \d+;/g) ?? []).sort();
    expect([editsIn(textOf(spec)), spec.unreviewable]).toEqual([editsIn(onDisk), []]);
  });
  const examples = [
    'gitMove a.js c.js, edit c.js',
    'gitMove a.js c.js, edit c.js, add c.js, edit c.js',
    'move a.js c.js, intend c.js, edit c.js',
    'remove a.js, edit b.js, gitMove b.js c.js',
  ].map((steps) => [steps.split(', ').map((each) => each.split(' '))]);
  await fc.assert(property, { seed: 22, numRuns: 16, examples });
});
