import { execFileSync } from 'node:child_process';
import { existsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gitGuard } from '../../src/agents/guards/git';
import { createRepository } from '../review/support';

test.each(['a submodule', 'a nested clone'])('the filters and diff programs of %s do not run', async (kind) => {
  const repo = await createRepository();
  repo.commit({ 'a.txt': 'one\n', '.gitattributes': '*.txt filter=own diff=own\n' });
  if (kind === 'a nested clone') repo.git('clone', '-q', '.', 'lib');
  else repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', repo.repo, 'lib');
  const marks = ['filter.own.clean', 'diff.own.textconv'].map((key) => {
    repo.git('-C', 'lib', 'config', key, `touch ${join(repo.root, key)}; cat`);
    return join(repo.root, key);
  });
  repo.put(repo.repo, { 'lib/a.txt': 'two\n' });
  utimesSync(join(repo.repo, 'lib/a.txt'), 1, 1);
  const env = { PATH: process.env.PATH, HOME: repo.root };
  const look = (changes) => {
    const options = { cwd: repo.repo, env: { ...env, ...changes }, encoding: 'utf8' };
    execFileSync('git', ['status'], options);
    return execFileSync('git', kind === 'a submodule' ? ['diff', '--submodule=diff'] : ['-C', 'lib', 'diff'], options);
  };
  expect(look(gitGuard({ cwd: repo.repo, env, access: 'read-only', allowCommands: [] }, new Map()))).toContain('+two');
  expect(marks.filter(existsSync)).toEqual([]);
  look({});
  expect(marks.filter(existsSync)).toEqual(marks);
});
