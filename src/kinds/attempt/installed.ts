// What the user has installed and built in the checkout. Git ignores it, so a copy lacks it.
import { constants, cpSync, existsSync, lstatSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { isAtOrInside, isInside, realPathIfThere, walkTree } from '../../files/folders';
import { listIgnored } from '../../git/listing';
import { SecretFiles } from '../../secrets/files';

const SMALL = { entries: 500, bytes: 32 * 2 ** 20 };
/** Any other ignored file may be a secret. */
const BUILT_FILE =
  /\.(so|dylib|pyd|node|lock|pb\.go|d\.ts)$|^\.pnp\.|^_?version\.py$|_pb2\w*\.py$|[.-]lock\.\w+$|[._]gen(erated)?\.\w+$/;
const UNWANTED =
  /^(__pycache__|\.(ssh|aws|gnupg|kube|docker|terraform|claude|codex|gemini)|[._]?(secrets?|credentials?|keys|certs|private))$/i;

export interface Installed {
  root: string;
  /** Folders, links and built files, from the root. */
  paths: string[];
  /** Absolute paths that stay behind. */
  secrets: Set<string>;
}

export const outermost = (paths: string[]): string[] =>
  [...new Set(paths)].filter((path, _, all) => !all.some((other) => isInside(other, path)));

export const isVirtualEnvironment = (folder: string): boolean => existsSync(join(folder, 'pyvenv.cfg'));

export async function findInstalled(root: string, hide: string[], signal: AbortSignal): Promise<Installed> {
  const files = new SecretFiles(hide, [root]);
  const secrets = new Set([...files.existing().paths, ...files.withSecretNames()]);
  const paths = (await listIgnored(root, signal)).filter((path) => {
    const whole = join(root, path);
    if (files.has(whole) || [...secrets].some((secret) => isAtOrInside(secret, whole))) return false;
    if (files.isRevealed(whole)) return true;
    if (UNWANTED.test(basename(path))) return false;
    return BUILT_FILE.test(basename(path)) || existsSync(`${whole}/`);
  });
  return { root, paths, secrets };
}

export function isSmall(path: string): boolean {
  let [entries, bytes] = [0, 0];
  for (const { path: inner, entry } of lstatSync(path).isDirectory() ? walkTree(path) : []) {
    if (!entry.isDirectory()) bytes += lstatSync(join(path, inner), { throwIfNoEntry: false })?.size ?? 0;
    if (++entries > SMALL.entries || bytes > SMALL.bytes) return false;
  }
  return true;
}

/** False where the copy has something of its own, or where a link would lead out of it. */
export function hasRoomFor(top: string, path: string): boolean {
  const folder = dirname(join(top, path));
  if (realPathIfThere(folder) !== folder || !lstatSync(folder).isDirectory()) return false;
  return !lstatSync(join(top, path), { throwIfNoEntry: false });
}

/** Times are kept, so that a build tool takes old output for older than the copy's sources. */
export function copyTree(from: string, to: string, without: Set<string> = new Set()): void {
  const isWanted = (path: string): boolean => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats || without.has(path) || (path !== from && basename(path) === '__pycache__')) return false;
    return stats.isFile() || stats.isDirectory() || stats.isSymbolicLink();
  };
  const options = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true };
  cpSync(from, to, { ...options, mode: constants.COPYFILE_FICLONE, filter: isWanted });
}

/**
 * Gives a copy what it lacks, and returns the folders that are left to be layered.
 * A small folder is copied, since a check may remove `dist`, and nothing can remove a layer.
 */
export function layIn({ root, paths, secrets }: Installed, top: string): string[] {
  const large: string[] = [];
  for (const path of paths) {
    const source = join(root, path);
    if (!existsSync(source) || !hasRoomFor(top, path) || large.some((folder) => isInside(folder, source))) continue;
    if (isSmall(source)) copyTree(source, join(top, path), secrets);
    else large.push(source);
    const real = realPathIfThere(source) ?? source;
    if (!isAtOrInside(root, real) && relative(source, real) !== '' && existsSync(`${real}/`)) large.push(real);
  }
  return large;
}
