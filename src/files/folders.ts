import type { Dirent } from 'node:fs';
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
export const homeFolder = (env: NodeJS.ProcessEnv): string =>
  (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();

/** The folder and all above it, nearest first. */
export const foldersUp = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...foldersUp(dirname(folder))];

/** In a folder that a sandboxed call has made only to keep its name from being taken. */
export const PLACEHOLDER_FLAG = '.cli-agents-placeholder';

/** The nearest folder that has a `.git`, found without starting git. */
export const repositoryTop = (folder: string): string | undefined =>
  foldersUp(folder).find(
    (above) => existsSync(join(above, '.git')) && !existsSync(join(above, '.git', PLACEHOLDER_FLAG)),
  );

const staysWithin = (way: string): boolean => way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '' && staysWithin(way);
}

export const isAtOrInside = (folder: string, path: string): boolean => staysWithin(relative(folder, path));

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** Empty if it cannot be read. */
export function listFolder(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

type Listed = Pick<Dirent, 'name' | 'isDirectory'>;

export interface Walked<Entry = Dirent> {
  /** From the root, with forward slashes. */
  path: string;
  entry: Entry;
  /** 1 for the root's own entries. */
  depth: number;
}

/** Nearest first, so that a caller who stops misses only the deepest. No link is followed. */
export function* walkListings<Entry extends Listed>(
  list: (prefix: string) => Entry[],
  enters: (folder: Walked<Entry>) => boolean = () => true,
): Generator<Walked<Entry>> {
  const queue = [{ prefix: '', depth: 1 }];
  for (const { prefix, depth } of queue)
    for (const entry of list(prefix)) {
      const walked = { path: prefix + entry.name, entry, depth };
      if (entry.isDirectory() && enters(walked)) queue.push({ prefix: `${walked.path}/`, depth: depth + 1 });
      yield walked;
    }
}

export const walkTree = (root: string, enters?: (folder: Walked) => boolean): Generator<Walked> =>
  walkListings((prefix) => listFolder(join(root, prefix)), enters);

export const realPathIfThere = (path: string): string | undefined =>
  existsSync(path) ? realpathSync.native(path) : undefined;
