// Git calls a file unchanged that differs from its blob in line endings, encoding or permissions. A copy must not.
import { chmodSync, existsSync, lstatSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { statEntry } from '../files/tree-entries';
import { hasBlobId, isAllCrlf, withCrlf, withLf } from './objects';
import type { Layout } from './shapes';

export const SUBMODULE_MODE = '160000';
export const LIST_INDEX = ['ls-files', '-z', '-v', '--stage'];
const MAX_COMPARED_BYTES = 32 * 2 ** 20;
const USUAL_PERMISSIONS: Record<string, number[]> = { 100644: [0o644, 0o664], 100755: [0o755, 0o775] };

export interface IndexEntry {
  /** `H` if git watches the file, and `S` or `s` if it skips it. */
  tag: string;
  mode: string;
  id: string;
  path: string;
}

export const pathOfEntry = (entry: string): string => entry.slice(entry.indexOf('\t') + 1);

export function parseIndexEntry(line: string): IndexEntry {
  const [tag = '', mode = '', id = ''] = line.split(' ', 3);
  return { tag, mode, id, path: pathOfEntry(line) };
}

export const isSkipped = ({ tag }: IndexEntry): boolean => tag.toUpperCase() === 'S';

/** `a`, `a/b` and `a/b/c`. */
export const stepsTo = (path: string): string[] =>
  path.split('/').map((_, index, all) => all.slice(0, index + 1).join('/'));

/** @returns `different` are the files that no layout describes. */
export function readLayout(root: string, entries: IndexEntry[]): { layout: Layout; different: string[] } {
  const layout: Layout = { crlf: [], absent: [], permissions: [] };
  const different: string[] = [];
  for (const entry of entries) {
    const { path, mode, id } = entry;
    const stats = statEntry(root, path);
    if (!stats) {
      if (isSkipped(entry)) layout.absent.push(stepsTo(path).find((step) => !existsSync(join(root, step))) ?? path);
      else if (entry.tag !== 'H' && mode !== SUBMODULE_MODE) different.push(path);
      continue;
    }
    const usual = USUAL_PERMISSIONS[mode];
    if (!usual || !stats.isFile() || stats.size > MAX_COMPARED_BYTES) {
      if (entry.tag !== 'H' || stats.isFile() !== Boolean(usual)) different.push(path);
      continue;
    }
    if (process.platform !== 'win32' && !usual.includes(stats.mode & 0o777))
      layout.permissions.push({ path, mode: stats.mode & 0o777 });
    const bytes = readFileSync(join(root, path));
    if (hasBlobId(bytes, id)) continue;
    (isAllCrlf(bytes) && !bytes.includes('\r\r\n') && hasBlobId(withLf(bytes), id) ? layout.crlf : different).push(
      path,
    );
  }
  return { layout: { ...layout, absent: [...new Set(layout.absent)] }, different };
}

export function restoreLayout(top: string, { crlf, permissions }: Layout, absent: Set<string>): void {
  for (const path of crlf)
    if (!absent.has(path)) writeFileSync(join(top, path), withCrlf(readFileSync(join(top, path))));
  for (const { path, mode } of permissions)
    if (!absent.has(path) && lstatSync(join(top, path)).isFile()) chmodSync(join(top, path), mode);
}
