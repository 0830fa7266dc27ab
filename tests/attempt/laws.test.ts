// The laws of copies and patches, against making the same edit directly.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { applyChanges } from '../../src/git/apply';
import { openRepository } from '../../src/git/git';
import { ChangeRecorder } from '../../src/git/recorder';
import { copyWorkingTree, readWorkingTree } from '../../src/git/working-tree';
import { omissions } from '../../src/kinds/attempt/cautions';

/** Stands in for a kill: once the steps are used up, no more changes reach the folder. */
const fuse = vi.hoisted(() => ({ folder: '', steps: Number.POSITIVE_INFINITY }));
vi.mock('node:fs', async (original) => {
  const real = await original();
  const fused = ['renameSync', 'rmSync', 'rmdirSync', 'mkdirSync', 'writeFileSync', 'symlinkSync'].map((name) => [
    name,
    (path, ...rest) => {
      if (`${path}${rest[0]}`.includes(fuse.folder) && fuse.steps-- <= 0) throw new Error('killed');
      return real[name](path, ...rest);
    },
  ]);
  return { ...real, ...Object.fromEntries(fused) };
});

const home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'laws-')));
fs.writeFileSync(join(home, 'config'), '[user]\nname = T\nemail = t@example.com\n[protocol "file"]\nallow = always\n');
vi.stubEnv('GIT_CONFIG_GLOBAL', join(home, 'config'));
afterAll(() => fs.rmSync(home, { recursive: true, force: true }));

const { signal } = new AbortController();
const sh = (cwd, script) => execFileSync('sh', ['-ec', script], { cwd, stdio: 'pipe' }).toString();
const COMMIT = 'git add -A; git commit -qm start --allow-empty';
const FILES = 'seq 12 > a.txt; seq 20 40 > b.txt; mkdir d; seq 50 70 > d/c; echo e > e; ln -s e link';

function repository(script) {
  const root = join(fs.mkdtempSync(join(home, 'case-')), 'project');
  fs.mkdirSync(root);
  sh(root, `git init -q; ${script}`);
  return fs.existsSync(`${root}.other`) ? `${root}.other` : root;
}

function stateOf(root, folder = '') {
  return fs
    .readdirSync(join(root, folder))
    .sort()
    .flatMap((name) => {
      const [path, full] = [join(folder, name), join(root, folder, name)];
      const stats = fs.lstatSync(full);
      if (name === '.git') return [];
      if (stats.isDirectory()) return stateOf(root, path);
      const content = stats.isFile() ? fs.readFileSync(full, 'latin1') : fs.readlinkSync(full);
      return `${path} ${stats.mode.toString(8)} ${JSON.stringify(content)}`;
    });
}

async function inCopy(start, work, setup = '') {
  const copy = await copyWorkingTree(start, signal);
  try {
    const place = copy.placeFor(start.root);
    const recorder = await ChangeRecorder.open(place, [
      ...start.uncommitted.map(({ path }) => path),
      ...start.borrowed,
    ]);
    if (setup) {
      sh(place.top, setup);
      await recorder.setAside();
    }
    await recorder.begin();
    return await work(recorder, place.top);
  } finally {
    copy.close();
  }
}

async function attempt(root, edit, setup = '') {
  const git = await openRepository(root, signal);
  const start = await readWorkingTree(git, signal);
  const changes = await inCopy(
    start,
    (recorder, top) => {
      sh(top, edit);
      return recorder.changes();
    },
    setup,
  );
  const notes = fs.mkdtempSync(join(home, 'notes-'));
  return { start, changes, apply: () => applyChanges(git, changes, '', { start, notes }) };
}

const AFRESH = 'rm a.txt b.txt; git checkout -q .';
const LAYOUTS = {
  unborn: '',
  autocrlf: `${COMMIT}; git config core.autocrlf true; ${AFRESH}`,
  'autocrlf, set later': `${COMMIT}; git config core.autocrlf true`,
  'CRLF that git normalises': String.raw`echo '* text=auto' > .gitattributes; printf '1\r\n2\r\n' > a.txt; printf '1\r\n2\n3\r\n' > b.txt; ${COMMIT}`,
  'eol attribute': `echo '*.txt text eol=crlf' > .gitattributes; ${COMMIT}; rm a.txt; git checkout -q .`,
  ident: `echo '*.txt ident' > .gitattributes; echo '$Id$' >> a.txt; ${COMMIT}; ${AFRESH}`,
  encoding: String.raw`echo 'a.txt working-tree-encoding=ISO-8859-1' > .gitattributes; printf 'caf\351\n' > a.txt; ${COMMIT}`,
  filter: `git config filter.t.clean 'tr 0-9 1-90'; git config filter.t.smudge 'tr 1-90 0-9'; echo '*.txt filter=t' > .gitattributes; ${COMMIT}`,
  permissions: `chmod 600 a.txt; chmod 755 d/c; chmod 640 b.txt; ${COMMIT}`,
  unwatched: `${COMMIT}; git update-index --assume-unchanged a.txt; git update-index --skip-worktree b.txt; echo mine | tee -a a.txt >> b.txt`,
  uncommitted: `${COMMIT}; echo staged >> a.txt; git add a.txt; echo loose >> a.txt; git rm -q --cached b.txt`,
  'linked worktree': `${COMMIT}; git worktree add -q ../project.other`,
  'nested repository': `(cd d; git init -q; ${COMMIT}); git add e; git commit -qm start`,
  submodule: `(cd d; git init -q; ${COMMIT}); git submodule -q add ./d d; ${COMMIT}`,
  'sparse partial clone': `mkdir far; seq 99 > far/away; ${COMMIT}; git config uploadpack.allowFilter true; git clone -q --filter=blob:none --sparse "file://$PWD" ../project.other; git -C ../project.other sparse-checkout set d`,
  sha256: `rm -rf .git; git init -q --object-format=sha256; ${COMMIT}`,
};
/** One is chosen from each row. */
const EDITS = [
  ['echo more >> a.txt', String.raw`printf 'more\r\nno newline' >> a.txt`, String.raw`printf '\000\377' >> a.txt`],
  [
    'mv b.txt B.txt',
    'mv b.txt t; mkdir b.txt; mv t b.txt/in',
    'rm b.txt; ln -s e b.txt',
    ': > b.txt',
    'echo x >> b.txt; mv b.txt moved',
  ],
  ['echo x >> d/c', 'chmod +x d/c', 'echo x > d/new; rm d/c', String.raw`printf 'x\rdiff --git a b\n' > 'd/ü "*\'`],
  ['rm link; echo x > link', 'ln -sfn d link', 'rm link; mkdir link; echo x > link/f', 'rm e; mkdir e; : > e/f'],
  [
    String.raw`printf 'a\r\nb\n' > new.txt`,
    'echo key > key; chmod 600 key',
    'mkdir -p far; echo x > far/new',
    'echo x > ./-n; chmod +x ./-n',
  ],
];

describe.skipIf(process.platform === 'win32')('a patch', () => {
  const edits = fc.sample(fc.tuple(...EDITS.map((row) => fc.constantFrom(...row))), {
    seed: Number(process.env.SEED ?? 1),
    numRuns: 16,
  });
  test.for(Object.keys(LAYOUTS).map((name, index) => [name, edits[index].join('; ')]))(
    'gives the same files applied, replayed and made directly: %s',
    async ([name, edit]) => {
      const [root, direct] = [1, 2].map(() => repository(`${FILES}; ${LAYOUTS[name]}`));
      sh(direct, edit);
      const { start, changes, apply } = await attempt(root, edit);
      const replayed = await inCopy(start, async (recorder, top) => {
        await recorder.replay(changes);
        return stateOf(top);
      });
      expect(replayed, edit).toEqual(stateOf(direct));
      expect([await apply(), await apply()]).toEqual([true, false]);
      expect(stateOf(root), edit).toEqual(stateOf(direct));
    },
  );

  test('is finished by a second apply, wherever the first was stopped', async () => {
    const root = repository(`${FILES}; ${COMMIT}`);
    const edit = 'echo more >> a.txt; mv b.txt t; mkdir b.txt; mv t b.txt/in; rm -r d; echo x > d';
    const { apply } = await attempt(root, edit);
    const mine = 'for f in a.txt b.txt; do (echo mine; cat $f) > t; mv t $f; done';
    const wanted = stateOf(repository(`${FILES}; ${mine}; ${edit}`));
    let steps = 0;
    for (let isStopped = true; isStopped; steps++) {
      sh(root, `rm -rf ./*; ${FILES}; ${mine}`);
      Object.assign(fuse, { folder: root, steps });
      isStopped = await apply().then(
        () => false,
        () => true,
      );
      fuse.steps = Number.POSITIVE_INFINITY;
      expect(stateOf(root).filter((line) => line.includes('mine\\n20'))).not.toEqual([]);
      await apply();
      expect(stateOf(root), `after ${steps} steps`).toEqual(wanted);
    }
    expect(steps).toBeGreaterThan(10);
  });

  test('merges with an edit nearby, after its starting commit is gone', async () => {
    const root = repository(`${FILES}; ${COMMIT}; echo loose >> b.txt`);
    const change = (file, from, to) => `sed s/^${from}$/${to}/ ${file} > t; cat t > ${file}; rm t`;
    const theirs = `${change('a.txt', 5, 'theirs')}; ${change('b.txt', 25, 'theirs')}`;
    const mine = `${change('a.txt', 3, 'mine')}; ${change('b.txt', 27, 'mine')}`;
    const { apply } = await attempt(root, theirs);
    sh(root, `${mine}; git commit -qa --amend -m other; git reflog expire --expire=now --all; git gc -q --prune=now`);
    expect([await apply(), await apply()]).toEqual([true, false]);
    expect(stateOf(root)).toEqual(stateOf(repository(`${FILES}; echo loose >> b.txt; ${mine}; ${theirs}`)));
  });

  test('removes nothing that it does not know', async () => {
    const root = repository(`${FILES}; ${COMMIT}`);
    const { apply } = await attempt(root, 'rm -r d e; echo x > d; mv b.txt moved');
    for (const [mine, undo, name] of [
      ['echo mine > d/mine', 'rm d/mine', 'd'],
      ['echo mine >> e', 'echo e > e', 'e'],
      ['echo mine > moved', 'rm moved', 'moved'],
    ]) {
      sh(root, mine);
      const before = stateOf(root);
      await expect(apply()).rejects.toThrow(`conflicts with your ${name}.`);
      expect(stateOf(root)).toEqual(before);
      sh(root, undo);
    }
    expect(await apply()).toBe(true);
  });

  test('names what it lacks, and keeps the rest', async () => {
    const root = repository(`${FILES}; printf 'node_modules\\n*.local\\n' > .gitignore; ${COMMIT}`);
    const setup = 'mkdir -p gen node_modules/dep; touch gen/made node_modules/dep/edited node_modules/dep/same';
    const edit =
      'echo x | tee -a a.txt gen/extra node_modules/dep/edited cache.local; mkdir empty; chmod 600 e; yes $(seq 50) | head -c 34000000 > dump; dd of=huge bs=1 count=0 seek=300000000';
    const { changes } = await attempt(root, edit, setup);
    expect(changes.files.map(({ path }) => path)).toEqual(['a.txt']);
    expect(omissions('a', changes).map((text) => text.split(': ')[1])).toEqual([
      'huge, dump',
      'cache.local, gen/extra, node_modules/dep/edited',
      'e',
      'empty/',
    ]);
  });

  test('comes from a copy whose set-up can fetch a submodule by its relative URL', async () => {
    const add = (name) =>
      `git init -q ../${name}; (cd ../${name}; echo ${name} > f; ${COMMIT}); git submodule -q add ../${name} ${name}`;
    const root = repository(`${add('one')}; ${add('two')}; ${COMMIT}; git submodule -q deinit two`);
    const { changes } = await attempt(root, 'cat one/f two/f > both', 'git submodule update --init');
    expect(changes).toMatchObject({ files: [{ path: 'both' }], additions: 2 });
  });

  test('that the first release saved is merged too', async () => {
    const { files, before, edit, start, changes } = JSON.parse(
      fs.readFileSync(new URL('../fixtures/first-release-patch.json', import.meta.url), 'utf8'),
    );
    const mine = String.raw`(printf 'mine\r\n'; cat a.txt) > t; mv t a.txt; (echo mine; cat loose) > t; mv t loose`;
    const [root, direct] = [1, 2].map(() => repository(`${files}; ${COMMIT}; ${before}; ${mine}`));
    sh(direct, edit);
    const git = await openRepository(root, signal);
    expect([await applyChanges(git, changes, '', { start }), await applyChanges(git, changes, '', { start })]).toEqual([
      true,
      false,
    ]);
    expect(stateOf(root)).toEqual(stateOf(direct));
  });
});
