import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gitStandIn } from '../../src/sandbox/git-stand-in';
import { toolFolders } from '../../src/sandbox/tools';
import { createWorld } from '../support/world';

test.for([
  ['2', 'sha1'],
  ['4', 'sha1'],
  ['4', 'sha256'],
])('git shows nothing of a hidden file, with an index of version %s and %s', async ([version, hash]) => {
  const { root, env, put, git, run } = await createWorld(undefined, { vendors: false });
  const [cwd, folder] = [join(root, 'project'), join(root, 'stand-in')];
  const hidden = ['é [x]/.env', `${'long/'.repeat(40)}.npmrc`, 'vault/a'];
  const fill = (text) => put(cwd, Object.fromEntries([...hidden, 'notes'].map((name) => [name, text(name)])));
  fill((name) => (name === 'notes' ? 'ordinary\n' : 'PLANTED\n'));
  git('-C', cwd, 'init', '-q', `--object-format=${hash}`);
  git('-C', cwd, 'add', '.');
  git('-C', cwd, 'commit', '-qm', 'start');
  git('-C', cwd, 'update-index', '--index-version', version);
  fill(() => '');
  const paths = [...hidden.slice(0, 2), 'vault'].map((name) => join(cwd, name));
  put(folder, gitStandIn(paths, { cwd, env }, folder));
  chmodSync(join(folder, 'git'), 0o700);
  const ask = async (...args) => (await run(join(folder, 'git'), args)).stdout;
  expect(git('-C', cwd, 'diff')).toContain('PLANTED');
  expect(await ask('-C', cwd, 'diff', '--name-only')).toBe('notes\n');
  expect((await ask('-C', cwd, 'show')).match(/PLANTED|ordinary/g)).toEqual(['ordinary']);
  expect(await ask('status', '--short')).toBe('');
  expect(gitStandIn([join(cwd, 'untracked')], { cwd, env }, folder)).toBeUndefined();
});

test.for([true, false])('git shows nothing that is staged of a hidden file (with a commit: %s)', async (hasCommit) => {
  const { root, env, put, git, run } = await createWorld(undefined, { vendors: false });
  const [cwd, folder] = [join(root, 'project'), join(root, 'stand-in')];
  put(cwd, { '.npmrc': 'committed\n' });
  git('-C', cwd, 'init', '-q');
  git('-C', cwd, 'add', '.');
  if (hasCommit) git('-C', cwd, 'commit', '-qm', 'start');
  put(cwd, { '.npmrc': 'PLANTED\n', '[é]/.env': 'PLANTED\n', 'vault/a': 'PLANTED\n', notes: 'ordinary\n' });
  git('-C', cwd, 'add', '.');
  const paths = ['.npmrc', '[é]/.env', 'vault'].map((name) => join(cwd, name));
  put(folder, gitStandIn(paths, { cwd, env }, folder));
  chmodSync(join(folder, 'git'), 0o700);
  const ask = async (line) => (await run(join(folder, 'git'), ['-C', cwd, ...line.split(' ')])).stdout;
  for (const line of ['show :.npmrc', 'cat-file -p :[é]/.env', 'diff --cached --text', 'grep -a --cached PLANT']) {
    expect(git('-C', cwd, ...line.split(' '))).toContain('PLANTED');
    expect(await ask(line)).not.toContain('PLANTED');
  }
  expect(await ask('diff --cached --name-only')).toBe('notes\n');
});

test('a folder on PATH opens its installation, and not what lies beside it', async () => {
  const { home, repo, put } = await createWorld(undefined, { vendors: false });
  const program = '#!/bin/sh\n';
  const open = [
    '.cargo/bin/cargo',
    '.rustup/toolchains/x',
    '.nvm/v20/lib/node_modules/npm/x',
    '.local/share/pipx/a/lib/x',
  ];
  const closed = [
    '.cargo/credentials.toml',
    '.local/share/keyrings/x',
    'dotfiles/private',
    'letter',
    'Documents/bin/x',
  ];
  const others = ['.nvm/v20/bin/node', '.local/share/pipx/a/bin/a', '.local/bin/b', 'dotfiles/bin/c', 'bin/d'];
  put(home, Object.fromEntries([...open, ...closed, ...others].map((name) => [name, program])));
  symlinkSync('../share/pipx/a/bin/a', join(home, '.local/bin/a'));
  symlinkSync(join(home, 'Documents/bin/x'), join(repo, 'src/chosen'));
  const folders = ['', 'bin', '.cargo/bin', '.nvm/v20/bin', '.local/bin', 'dotfiles/bin'].map((name) =>
    join(home, name),
  );
  const found = toolFolders({ HOME: home, PATH: [...folders, join(repo, 'src')].join(':') }, [repo]);
  const isOpen = (name) => found.some((folder) => `${join(home, name)}/`.startsWith(`${folder}/`));
  expect([...open, ...closed, ...others].filter(isOpen)).toEqual([...open, ...others]);
});
