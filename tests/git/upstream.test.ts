import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gitOutput } from '../../src/git/run';
import { withTemporaryObjects, withUpstream } from '../../src/git/upstream';
import { createRepository, numberedLines } from '../review/support';

const long = (word: string, ...edited: number[]) =>
  edited.reduce((text, line) => text.replace(`${word} ${line};`, `edited ${line};`), numberedLines(30, word));

test('it merges as git does, keeps its own side of a conflict, and neither runs a driver nor writes', async () => {
  const repo = await createRepository();
  repo.commit({ both: long('a'), moved: long('b'), mine: long('c'), clash: 'x\n', gone: 'g\n', kept: 'k\n' });
  repo.git('branch', 'base');
  repo.git('checkout', '-qb', 'theirs');
  repo.git('mv', 'moved', 'there');
  repo.git('rm', '-q', 'gone', 'kept');
  repo.commit({ both: long('a', 2), mine: long('c', 2), clash: 'theirs\n', 'né w': 'n\n', 'place/file': 'f\n' });
  repo.git('checkout', '-q', 'main');
  repo.git('mv', 'mine', 'here');
  repo.commit({ both: long('a', 28), moved: long('b', 28), clash: 'ours\n', kept: 'edited\n', place: 'p\n' });
  const ran = join(repo.root, 'ran');
  repo.git('config', 'merge.own.driver', `touch '${ran}'`);
  repo.write({ '.git/info/attributes': '* merge=own\n' });
  const stored = () => readdirSync(join(repo.repo, '.git'), { recursive: true }).sort();
  const before = stored();

  const files = await withTemporaryObjects({ directory: repo.repo }, async (git) => {
    const tree = await withUpstream(git, 'HEAD', 'base', 'theirs');
    const names = (await gitOutput(git, ['ls-tree', '-z', '--name-only', tree])).toString().split('\0');
    const own = names.filter((name) => !['', 'src', 'README.md'].includes(name));
    const read = async (name) => [name, (await gitOutput(git, ['cat-file', 'blob', `${tree}:${name}`])).toString()];
    return Object.fromEntries(await Promise.all(own.map(read)));
  });
  expect(files).toEqual({
    both: long('a', 2, 28),
    there: long('b', 28),
    here: long('c', 2),
    clash: 'ours\n',
    kept: 'edited\n',
    place: 'p\n',
    'né w': 'n\n',
  });
  expect(stored()).toEqual(before);
  expect(existsSync(ran)).toBe(false);
  await expect(withUpstream({ directory: repo.repo }, 'HEAD', 'base', 'theirs')).rejects.toThrow(/must not write/);
  expect(() => repo.git('merge', 'theirs')).toThrow();
  expect(existsSync(ran)).toBe(true);
});
