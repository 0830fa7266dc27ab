// Trees of a private copy's files, which the user's repository can compare without being written to.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { statEntry } from '../files/tree-entries';
import type { PrivateCopy } from './copy';
import { type Git, gitOutput } from './run';

/** The copy's index, with those paths as they are on disk now. */
export async function treeWith({ git }: PrivateCopy, paths: string[]): Promise<string> {
  const update = async (options: string[], some: string[]): Promise<void> => {
    const args = ['-c', 'core.safecrlf=false', 'update-index', ...options, '-z', '--stdin'];
    if (some.length > 0) await gitOutput(git, args, { input: `${some.join('\0')}\0` });
  };
  const isFile = (path: string): boolean => Boolean(statEntry(git.directory, path));
  await update(
    ['--force-remove'],
    paths.filter((path) => !isFile(path) && !existsSync(join(git.directory, path))),
  );
  await update(['--add', '--replace'], paths.filter(isFile));
  return (await gitOutput(git, ['write-tree', '--missing-ok'])).toString().trim();
}

/** The user's repository, with its own attributes, reading the copy's objects too. */
export const withObjectsOf = (repository: Git, { git }: PrivateCopy): Git => ({
  ...repository,
  env: { ...repository.env, GIT_OBJECT_DIRECTORY: join(git.directory, '.git', 'objects') },
});
