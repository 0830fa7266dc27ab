import { resolve } from 'node:path';
import { isInside, realPathIfThere } from '../files/folders';
import { commonFolder } from './git';
import { type Git, gitOutput } from './run';

const valuesOf = (listing: Buffer, key: string): string[] =>
  listing
    .toString()
    .split('\n')
    .flatMap((line) => (line.startsWith(key) ? line.slice(key.length) : []));

/** Every folder that holds the repository's files or history: its worktrees, its git folder and what that borrows from. */
export async function foldersOfRepository(git: Git): Promise<string[]> {
  const [common, worktrees, objects] = await Promise.all([
    commonFolder(git),
    gitOutput(git, ['worktree', 'list', '--porcelain']),
    gitOutput(git, ['-c', 'core.quotePath=false', 'count-objects', '--verbose']),
  ]);
  const named = ['.', common ?? '.', ...valuesOf(worktrees, 'worktree '), ...valuesOf(objects, 'alternate: ')];
  const real = [...new Set(named.flatMap((path) => realPathIfThere(resolve(git.directory, path)) ?? []))];
  return real.filter((path) => !real.some((other) => isInside(other, path)));
}
