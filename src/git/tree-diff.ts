// The patch between two trees.
import { Refusal } from '../core/errors';
import { statEntry } from '../files/tree-entries';
import { blobSizes, readBlobs } from './objects';
import { type Git, gitFailure, gitOutput, tryGit } from './run';
import type { Changes } from './shapes';

const MAX_PATCH_BYTES = 32 * 2 ** 20;
/** Binary content grows by over a quarter in a patch. */
const FITTING_BYTES = 24 * 2 ** 20;
const MAX_STRAY_FILES = 20;
const DIFF = ['diff-tree', '-r', '-M', '--ignore-submodules'];

export interface Difference {
  path: string;
  from?: string;
  isNew: boolean;
  oldMode: string;
  oldId: string;
  newId: string;
}

/** `counts` is git's line of added and deleted lines. */
async function differences(git: Git, trees: string[]): Promise<{ found: Difference[]; counts: string }> {
  const output = await gitOutput(git, [...DIFF, '-z', '--raw', '--shortstat', '--no-abbrev', ...trees]);
  const fields = output.toString().split('\0');
  const counts = fields.pop() ?? '';
  const found: Difference[] = [];
  for (let index = 0; index < fields.length; ) {
    const [oldMode = '', , oldId = '', newId = '', status = ''] = (fields[index++] ?? '').slice(1).split(' ');
    const from = status.startsWith('R') ? fields[index++] : undefined;
    found.push({ path: fields[index++] ?? '', from, isNew: status === 'A', oldMode, oldId, newId });
  }
  return { found, counts };
}

/** The starting content of as many changed files as fit, by id. */
async function startingContent(git: Git, found: Difference[]): Promise<Map<string, string | undefined>> {
  const ids = found.flatMap(({ isNew, oldId, newId }) => (isNew || oldId === newId ? [] : oldId));
  const sizes = await blobSizes(git, ids);
  let total = 0;
  const kept = ids.filter((_, index) => {
    const size = sizes[index] ?? 0;
    if (total + size > MAX_PATCH_BYTES) return false;
    total += size;
    return true;
  });
  const blobs = await readBlobs(git, kept);
  return new Map(kept.map((id, index) => [id, blobs[index]?.toString('base64')]));
}

/** Undefined if the patch is too large. */
export async function diffTrees(git: Git, trees: string[]): Promise<Changes | undefined> {
  const listing = differences(git, trees);
  const [patch, { found, counts }, before] = await Promise.all([
    tryGit(git, [...DIFF, '--patch', '--binary', '--full-index', ...trees], { maxBytes: MAX_PATCH_BYTES }),
    listing,
    listing.then((each) => startingContent(git, each.found)),
  ]);
  if (patch.overflowed) return undefined;
  if (patch.exitCode !== 0) throw gitFailure(patch);
  const counted = (word: string): number => Number(new RegExp(`(\\d+) ${word}`).exec(counts)?.[1] ?? 0);
  const isPrivate = (path: string): boolean => ((statEntry(git.directory, path)?.mode ?? 0o044) & 0o044) === 0;
  return {
    base64: patch.stdout.toString('base64'),
    files: found.map(({ path, from, isNew, oldId }) => ({
      path,
      ...(from !== undefined && { from }),
      isNew,
      ...(isNew && isPrivate(path) && { isPrivate: true }),
      ...(before.has(oldId) && { before: before.get(oldId) }),
    })),
    additions: counted('insertion'),
    deletions: counted('deletion'),
  };
}

export const patchTooLarge = (): Refusal =>
  new Refusal('too_large', 'The patch is over 32 MiB.', 'Have git ignore generated files, or make them in --setup.');

/** The few largest changes without which the patch would fit. New files go first, since strays are among those. */
export async function oversized(git: Git, trees: string[]): Promise<Difference[]> {
  const found = (await differences(git, trees)).found.filter(({ from }) => from === undefined);
  const sizes = await blobSizes(
    git,
    found.flatMap(({ oldId, newId }) => [oldId, newId]),
  );
  const sized = found
    .map((each, index) => ({ ...each, size: (sizes[2 * index] ?? 0) + (sizes[2 * index + 1] ?? 0) }))
    .sort((a, b) => b.size - a.size);
  const made = sized.filter(({ isNew }) => isNew);
  const sum = (some: typeof sized): number => some.reduce((total, { size }) => total + size, 0);
  const suspects = sum(made) > FITTING_BYTES ? made : sized;
  for (let count = 1; count <= Math.min(MAX_STRAY_FILES, suspects.length); count++)
    if (sum(suspects.slice(count)) <= FITTING_BYTES) return suspects.slice(0, count);
  throw patchTooLarge();
}
