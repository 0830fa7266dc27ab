import { type Base, baseAt, type Earlier } from '../../../config/base';
import type { Git } from '../../../git/git';
import type { Change, FileChange, Range } from './change';
import { NEW_FILE } from './parse-diff';

/** Files that are reviewed as they stand are their own base. */
export function baseOfRange(git: Git, { from, to, whole }: Range): Base {
  if (!whole) return baseAt(git, from);
  return baseAt(git, to.kind === 'commit' ? to.id : 'HEAD');
}

const oldText = ({ blobs }: FileChange): Earlier =>
  blobs && /^[0-9a-f]+$/.test(blobs[0]) ? { blob: blobs[0] } : 'unknown';

function earlierIn({ files, skipped }: Change, path: string): Earlier | undefined {
  const file = files.find((each) => each.path === path);
  if (!file) {
    const moved = files.find(({ renamedFrom }) => renamedFrom === path);
    return moved ? oldText(moved) : skipped.some((each) => each.file === path) ? 'unknown' : undefined;
  }
  return file.notes.includes(NEW_FILE) || file.renamedFrom ? 'absent' : oldText(file);
}

/** Without a `known` commit, the last one may already hold the diff, so the diff has to say what its files were. */
export const baseOfDiff = (git: Git, change: Change, known: string | undefined): Base =>
  known
    ? baseAt(git, known)
    : { git, commit: 'HEAD', name: "the diff's base", earlier: (path) => earlierIn(change, path) };
