import { usageError } from '../../../core/errors';
import { quotedPath } from '../../../core/text';
import type { FileChange } from './change';

/** Ids are shortened to different lengths. */
const isSameBlob = (a = '', b = ''): boolean => a !== '' && b !== '' && (a.startsWith(b) || b.startsWith(a));

const formsChain = (patches: FileChange[]): boolean =>
  patches.slice(1).every((patch, before) => isSameBlob(patches[before]?.blobs?.[1], patch.blobs?.[0]));

/**
 * Puts the patches of several commits to one file in the order in which they apply, since lines are counted as the last
 * one leaves them. `git log -p` prints the newest first, and `git format-patch` the oldest.
 */
export function inOrderOfCommits(files: FileChange[], source: string, isLog: boolean): FileChange[] {
  const byPath = new Map<string, FileChange[]>();
  for (const file of files) byPath.set(file.path, [...(byPath.get(file.path) ?? []), file]);
  return [...byPath].flatMap(([path, patches]) => {
    const orders = isLog ? [patches.toReversed(), patches] : [patches, patches.toReversed()];
    const ordered = orders.find((order) => formsChain(order.filter(({ hunks }) => hunks.length > 0)));
    if (!ordered) {
      throw usageError(
        `${source} has several patches to ${quotedPath(path)}, and nothing shows how they follow each other.`,
        'Give one diff of the whole change, such as that of `git diff A...B`, or use --base REF.',
      );
    }
    const last = ordered.findLastIndex(({ hunks }) => hunks.length > 0);
    return ordered.map((patch, index) =>
      index < last ? { ...patch, notes: [...patch.notes, 'a later patch changes it again'] } : patch,
    );
  });
}
