// Trees of a private copy's files, which the user's repository can compare without being written to.
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { statEntry } from '../files/tree-entries';
import type { PrivateCopy } from './copy';
import { type Git, gitOutput } from './run';

/** The copy's index, with those paths as they are on disk now. `entries` go into the tree alone. */
export async function treeWith({ git }: PrivateCopy, paths: string[], entries: string[] = []): Promise<string> {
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
  let source = git;
  if (entries.length > 0) {
    const index = join(git.directory, '.git', 'index');
    if (existsSync(index)) cpSync(index, `${index}.tree`);
    source = { ...git, env: { ...git.env, GIT_INDEX_FILE: `${index}.tree` } };
    await gitOutput(source, ['update-index', '-z', '--index-info'], { input: `${entries.join('\0')}\0` });
  }
  return (await gitOutput(source, ['write-tree', '--missing-ok'])).toString().trim();
}

/** The user's repository, with its own attributes, reading the copy's objects too. */
export const withObjectsOf = (repository: Git, { git }: PrivateCopy): Git => ({
  ...repository,
  env: { ...repository.env, GIT_OBJECT_DIRECTORY: join(git.directory, '.git', 'objects') },
});
