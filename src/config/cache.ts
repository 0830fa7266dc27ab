// The last configuration that passed its checks, so that an unchanged one needs neither YAML nor zod.
import { closeSync, constants, fstatSync, mkdirSync, openSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { foldersUp, isAtOrInside, realPathIfThere, repositoryTop } from '../files/folders';
import { fileStamp } from '../files/memo';
import { cacheDir } from '../files/paths';
import { replaceFile } from '../files/replace';
import { assembleConfig } from './check';
import type { Config } from './config';
import type { ConfigData } from './schema';

const cachePath = (): string => join(cacheDir(), 'config.json');

/** All that a file's shape depends on: its whole text, and this very installation. */
const keyFor = (text: string): string => `${JSON.stringify([fileStamp(__filename), text])}\n`;

/**
 * A configuration names programs to run, so its cache must be no easier to write than the file itself. Agents write in
 * projects and temporary folders. What came through a pipe stays off the disk.
 */
function mayCache(path: string): boolean {
  if (!process.getuid || !statSync(path).isFile()) return false;
  const file = realpathSync.native(path);
  const [cache = '/'] = foldersUp(cacheDir()).flatMap((folder) => realPathIfThere(folder) ?? []);
  return [repositoryTop(cache), process.cwd(), tmpdir(), '/tmp', '/var/tmp']
    .flatMap((place) => (place && realPathIfThere(place)) || [])
    .every((place) => !isAtOrInside(place, cache) || isAtOrInside(place, file));
}

/** Empty unless it is the user's own file, and closed to others. */
function readPrivate(path: string): string {
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(descriptor);
    const isPrivate = stats.isFile() && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0;
    return isPrivate ? readFileSync(descriptor, 'utf8') : '';
  } finally {
    closeSync(descriptor);
  }
}

/** Undefined if the text has to be parsed, which also finds the line of a problem. */
export function cachedConfig(text: string, path: string): Config | undefined {
  try {
    if (!mayCache(path)) return undefined;
    const [key, saved] = [keyFor(text), readPrivate(cachePath())];
    if (!saved.startsWith(key)) return undefined;
    // Names are looked up afresh, since a role's file may have gone.
    const { config, problem } = assembleConfig(JSON.parse(saved.slice(key.length)), path);
    return problem ? undefined : config;
  } catch {
    return undefined;
  }
}

export function cacheConfig(text: string, path: string, data: ConfigData): void {
  try {
    const json = JSON.stringify(data);
    // YAML has values that JSON lacks, such as .inf.
    if (!mayCache(path) || !isDeepStrictEqual(JSON.parse(json), data)) return;
    mkdirSync(cacheDir(), { recursive: true, mode: 0o700 });
    replaceFile(cachePath(), keyFor(text) + json);
  } catch {
    // The next call only has to parse it again.
  }
}
