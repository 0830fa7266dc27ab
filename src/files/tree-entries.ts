import {
  constants,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { foldersUp, isInside, realPathIfThere, walkTree } from './folders';
/** A file or a link in a tree. Both fields are absent where there is neither. */
export interface TreeEntry {
  path: string;
  mode?: number;
  /** A link's is its target. */
  base64?: string;
}

export interface Content {
  mode: number;
  /** A link's are its target. */
  bytes: Buffer;
}

export const isLink = (mode: number): boolean => (mode & constants.S_IFMT) === constants.S_IFLNK;

/** Undefined for anything but a file or a link, and for what lies beyond a link. */
export function statEntry(root: string, path: string): Stats | undefined {
  const folder = dirname(join(root, path));
  if (realPathIfThere(folder) !== folder || !lstatSync(folder).isDirectory()) return undefined;
  const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
  return stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined;
}

export function readContent(root: string, path: string): Content | undefined {
  const mode = statEntry(root, path)?.mode;
  if (mode === undefined) return undefined;
  return { mode, bytes: isLink(mode) ? readlinkSync(join(root, path), 'buffer') : readFileSync(join(root, path)) };
}

export function readEntry(root: string, path: string): TreeEntry {
  const content = readContent(root, path);
  return content ? { path, mode: content.mode, base64: content.bytes.toString('base64') } : { path };
}

/** Everything but folders, at any depth. No link is followed. */
export const filesUnder = (root: string, folder: string): string[] =>
  [...walkTree(join(root, folder))].flatMap(({ path, entry }) => (entry.isDirectory() ? [] : `${folder}/${path}`));

/** As git does after a removal. The folder that the user stands in stays. */
export function pruneFolders(root: string, removed: string[]): void {
  const here = realPathIfThere('.');
  for (const parent of new Set(removed.map((path) => dirname(join(root, path)))))
    for (const folder of foldersUp(parent)) {
      if (!isInside(root, folder) || folder === here) break;
      if (realPathIfThere(folder) !== folder) continue;
      if (!lstatSync(folder).isDirectory() || readdirSync(folder).length > 0) break;
      try {
        rmdirSync(folder);
      } catch {
        // An empty folder that cannot go does no harm.
      }
    }
}

/** Removes before it writes, so that nothing is written through a link that is being replaced. */
export function writeEntries(root: string, entries: TreeEntry[]): void {
  const present = entries.map((entry) => entry.path).filter((path) => statEntry(root, path));
  for (const path of present) rmSync(join(root, path), { force: true });
  pruneFolders(root, present);
  for (const { path, mode, base64 } of entries) {
    if (mode === undefined || base64 === undefined) continue;
    const target = join(root, path);
    mkdirSync(dirname(target), { recursive: true });
    rmSync(target, { force: true, recursive: true });
    if (isLink(mode)) symlinkSync(Buffer.from(base64, 'base64'), target);
    else writeFileSync(target, Buffer.from(base64, 'base64'), { mode });
  }
}
