// The files of a working tree, as git sees them. Paths are from the folder that it runs in.

import { WITHOUT_REPOSITORY } from './policy';
import { type Git, gitFields, tryGit } from './run';

/** Tracked or not, less what git ignores. */
export const listFiles = async (git: Git): Promise<string[]> => [
  ...new Set(await gitFields(git, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])),
];

export const listTracked = (directory: string, signal: AbortSignal): Promise<string[]> =>
  gitFields({ directory, signal, env: WITHOUT_REPOSITORY }, ['ls-files', '-z']);

/** The tracked text files that hold these words. */
export const listHolding = async (git: Git, words: string): Promise<string[]> =>
  (await tryGit(git, ['grep', '-lzIF', '-e', words])).stdout.toString().split('\0').filter(Boolean);

export const listModified = (git: Git): Promise<string[]> => gitFields(git, ['ls-files', '-z', '--modified']);

/** A folder that is ignored whole stands for all that is in it. */
export async function listIgnored(directory: string, signal: AbortSignal): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  return (await gitFields({ directory, signal, env: WITHOUT_REPOSITORY }, args)).map((path) => path.replace(/\/$/, ''));
}

/** No file is edited or untracked. False if git cannot tell. */
export async function matchesIndex(git: Git): Promise<boolean> {
  const untracked = ['--others', '--directory', '--no-empty-directory', '--exclude-standard'];
  const { exitCode, stdout } = await tryGit(git, ['ls-files', '-z', '--modified', ...untracked]);
  return exitCode === 0 && stdout.length === 0;
}

/** The name of the filter, for each path that has one. */
export async function filtersOf(git: Git, paths: string[]): Promise<Map<string, string>> {
  const input = paths.map((path) => `${path}\0`).join('');
  const fields = await gitFields(git, ['check-attr', '-z', '--stdin', 'filter'], { input });
  const filters = new Map<string, string>();
  for (let at = 0; at < fields.length; at += 3) {
    const [path = '', , filter = ''] = fields.slice(at, at + 3);
    if (!/^(unspecified|unset)$/.test(filter)) filters.set(path, filter);
  }
  return filters;
}
