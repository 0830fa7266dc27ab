// Finds files by name in a tree, on every call. A folder is listed again only if it has changed since the last search.

import { existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { usageError } from '../core/errors';
import { asObject, parseJson } from '../core/json';
import { withCommas } from '../core/text';
import { listFolder, walkListings } from './folders';
import { cacheDir } from './paths';
import { replaceFile } from './replace';

const MAX_FOLDERS = 50_000;
/** A folder that changed this recently may change again within the same tick of its clock. */
const SETTLED_MS = 2000;
const MAX_REMEMBERED = 50;
const NOT_THE_USERS = new Set(['.git', 'node_modules', 'site-packages', '__pycache__']);

const IN_SKIPPED_FOLDER = new RegExp(`[\\\\/](?:${[...NOT_THE_USERS].join('|')})[\\\\/]`);

/** Whether it may lie where no search goes. */
export const isUnsearched = (path: string): boolean => IN_SKIPPED_FOLDER.test(path);

/** When it last changed, its sub-folders, and what matched. */
type Listing = [changedAt: number, folders: string[], matches: string[]];

export interface Search {
  root: string;
  /** Tells this search from others of the same root. */
  key: string;
  /** Is given a path from the root. */
  matches(path: string, isFolder: boolean): boolean;
  /** Every link is found too, whatever its name. */
  withLinks?: boolean;
  maxDepth?: number;
}

const isTexts = (value: unknown): boolean => Array.isArray(value) && value.every((item) => typeof item === 'string');
const isListing = (value: unknown): value is Listing => Array.isArray(value) && isTexts(value[1]) && isTexts(value[2]);

function list({ root, matches, withLinks }: Search, prefix: string, changedAt: number): Listing {
  const listing: Listing = [Date.now() - changedAt > SETTLED_MS ? changedAt : -1, [], []];
  for (const entry of listFolder(`${root}/${prefix}`)) {
    if (matches(prefix + entry.name, entry.isDirectory()) || (withLinks && entry.isSymbolicLink()))
      listing[2].push(entry.name);
    else if (entry.isDirectory() && !NOT_THE_USERS.has(entry.name)) listing[1].push(entry.name);
  }
  return listing;
}

function save(path: string, listings: Map<string, Listing>): void {
  try {
    const others = listFolder(dirname(path));
    if (others.length > MAX_REMEMBERED)
      for (const { name } of others) rmSync(join(dirname(path), name), { force: true });
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    replaceFile(path, JSON.stringify(Object.fromEntries(listings)));
  } catch {
    // The next search only takes longer.
  }
}

function changeTime(folder: string): number {
  try {
    return statSync(folder).ctimeMs;
  } catch {
    return Date.now();
  }
}

/** Returns absolute paths. It throws a usage error for a tree that is too large to search whole. */
export function searchTree(search: Search): string[] {
  const { root, key, maxDepth = Infinity } = search;
  const path = join(cacheDir(), 'searches', `${root}-${key}`.replace(/\W+/g, '-').slice(-200));
  const saved = asObject(parseJson(existsSync(path) ? readFileSync(path, 'utf8') : ''));
  // Two searches can share a file's name, so each listing is filed under its whole question.
  const known = saved[`?${root} ${key}`] ? saved : {};
  const listings = new Map<string, Listing>([[`?${root} ${key}`, [0, [], []]]]);
  const found: string[] = [];
  let changed = false;
  const subFolders = (prefix: string): { name: string; isDirectory(): boolean }[] => {
    const [before, changedAt] = [known[prefix], changeTime(`${root}/${prefix}`)];
    const listing = isListing(before) && before[0] === changedAt ? before : list(search, prefix, changedAt);
    changed ||= listing !== before;
    listings.set(prefix, listing);
    for (const name of listing[2]) found.push(join(root, prefix, name));
    return listing[1].map((name) => ({ name, isDirectory: () => true }));
  };
  let folders = 0;
  for (const { depth } of walkListings(subFolders, ({ depth }) => depth < maxDepth))
    if (depth < maxDepth && ++folders >= MAX_FOLDERS)
      throw usageError(
        `${root} has over ${withCommas(MAX_FOLDERS)} folders, too many to search for files to hide.`,
        'Work in a smaller folder, such as one project.',
      );
  if (changed && folders >= 100) save(path, listings);
  return found;
}
