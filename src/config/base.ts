// The repository as it was before a change. What configures the work on a change is read from there.
import { readFileSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { usageError } from '../core/errors';
import { withCommas } from '../core/text';
import { realPathIfThere } from '../files/folders';
import { tooLargeError } from '../files/read';
import type { Git } from '../git/git';
import { blobsAt, hasEntryAt, readBlob, withLf } from '../git/objects';

/** What a diff says that a file was: a blob, nothing, or it does not say. */
export type Earlier = { blob: string } | 'absent' | 'unknown';

export interface Base {
  /** At the top of the repository. */
  git: Git;
  commit: string;
  /** What messages call it. */
  name: string;
  /** For a diff, which the commit may already hold. Undefined for a file that it leaves alone. */
  earlier?(path: string): Earlier | undefined;
}

export interface BaseFile {
  /** Undefined if the base has no such file. */
  bytes?: Buffer;
  workingCopy: 'same' | 'different' | 'absent';
}

/** The file's own path, and that of what it links to. */
function namesOf({ git }: Base, path: string): string[] {
  const real = realPathIfThere(join(git.directory, path));
  return real ? [path, relative(git.directory, real).split(sep).join('/')] : [path];
}

async function blobOf(base: Base, path: string): Promise<string | undefined> {
  const { git, commit, name } = base;
  const earlier = base.earlier && namesOf(base, path).map(base.earlier).find(Boolean);
  if (earlier === 'absent') return undefined;
  if (typeof earlier === 'object') return earlier.blob;
  if (!(await hasEntryAt(git, commit, path))) return undefined;
  if (earlier === 'unknown')
    throw usageError(
      `The diff changes ${path} and does not say from which version, so the change might configure its own review.`,
      'Name the change with --base REF, or give the whole output of `git diff`.',
    );
  const [id] = await blobsAt(git, commit, [path]);
  if (id) return id;
  throw usageError(
    `${path} in ${name} is no file that this clone holds. It may be a folder, or a link that leads out of the repository.`,
    'Commit the file itself. In a partial clone, `git show` on it fetches it.',
  );
}

async function bytesOf(base: Base, path: string, maxBytes: number): Promise<Buffer | undefined> {
  const id = await blobOf(base, path);
  if (id === undefined) return undefined;
  const blob = await readBlob(base.git, id, maxBytes);
  if (!blob) throw usageError(`This clone lacks ${path} as it was before the change.`, 'Fetch the base of the change.');
  if (!blob.isWhole) throw tooLargeError(`${path} in ${base.name}`, `over ${withCommas(maxBytes)}`, maxBytes);
  return blob.bytes;
}

function compareWorkingCopy(path: string, bytes: Buffer | undefined): BaseFile['workingCopy'] {
  try {
    const stats = statSync(path);
    // Git may have checked it out with other line ends, which at most doubles it.
    const isComparable = bytes && stats.isFile() && stats.size <= 2 * bytes.length;
    return isComparable && withLf(readFileSync(path)).equals(withLf(bytes)) ? 'same' : 'different';
  } catch {
    return 'absent';
  }
}

export async function readAtBase(base: Base, path: string, maxBytes: number): Promise<BaseFile> {
  const bytes = await bytesOf(base, path, maxBytes);
  return { bytes, workingCopy: compareWorkingCopy(join(base.git.directory, path), bytes) };
}

/** Why what the user sees in that file is not what counts. Undefined if it is. */
export function differenceFrom({ name }: Base, path: string, { bytes, workingCopy }: BaseFile): string | undefined {
  if (workingCopy === (bytes ? 'same' : 'absent')) return undefined;
  return bytes
    ? `${path} ${workingCopy === 'absent' ? 'is missing from' : 'differs in'} the working copy. The version in ${name} counts, since a change never configures itself.`
    : `${path} is not in force yet: ${name} lacks it, and a change never configures itself. It counts for the changes that follow its commit.`;
}

export const baseAt = (git: Git, commit: string): Base => ({
  git,
  commit,
  name: commit === 'HEAD' ? commit : `the base (${commit.slice(0, 10)})`,
});
