import { type Refusal, usageError } from '../../../core/errors';
import { quotedPath } from '../../../core/text';
import type { SkippedFile, Upstream, Version } from '../saved';

export interface Hunk {
  /** The number of its first line in the new version. */
  start: number;
  /** Each begins with a space, `+`, `-`, or the backslash of "No newline at end of file". */
  lines: string[];
}

export interface FileChange {
  path: string;
  /** What the hunks do not show, such as "renamed from …". */
  notes: string[];
  hunks: Hunk[];
  /** The whole new version, where it is kept. Empty for a deleted file. */
  content: string | null;
  /** The ids of its old and new text, where a diff from git names them. */
  blobs?: [from: string, to: string];
  /** Its earlier name, if it was renamed or copied. */
  renamedFrom?: string;
}

export interface Range {
  description: string;
  /** The id of a commit, or of the empty tree. */
  from: string;
  to: Version;
  /** The working tree's files as a git tree, which is read in its place. */
  tree?: string;
  /** Merged into `from` before the two ends are compared. */
  upstream?: Upstream[];
  /** The ref with which it is compared. */
  base?: string;
  /** The files are reviewed as they stand, so `from` is the empty tree. */
  whole?: boolean;
}

export interface Change {
  description: string;
  root: string;
  version: Version;
  files: FileChange[];
  skipped: SkippedFile[];
  unreviewable: SkippedFile[];
  /** The paths of source that is not UTF-8. */
  garbled: string[];
}

export const MEGABYTE = 1_000_000;
export const MAX_CHANGE_BYTES = 20 * MEGABYTE;

export function tooLargeToReview(files: { path: string; size: number }[]): Refusal {
  const largest = files
    .toSorted((a, b) => b.size - a.size)
    .slice(0, 3)
    .filter(({ size }) => size >= MEGABYTE / 10)
    .map(({ path, size }) => `${quotedPath(path)} (${(size / MEGABYTE).toFixed(1)} MB)`);
  const culprits = largest.length ? ` Largest: ${largest.join(', ')}.` : '';
  return usageError(
    `The change is over the limit of ${MAX_CHANGE_BYTES / MEGABYTE} MB.${culprits}`,
    'Leave generated and vendored files out with --exclude GLOB, or review a smaller change.',
  );
}
