// Where a patch may not do, in the user's files, what it did in its copy.
import { FOOTPRINTS } from '../../agents';
import { REPOSITORY_FILE } from '../../config/repository-file';
import { oneLine } from '../../core/text';
import { touchedPaths } from '../../git/apply';
import type { Changes } from '../../git/shapes';
import { hasProtectedName, protectedNames } from '../../sandbox/protected-paths';

/** Running the code makes these, and nobody misses them. */
const LITTER =
  /(^|\/)(__pycache__|\.[\w.-]*cache|\.vite|\.nyc_output)\/|(^|\/)(node_modules\/|coverage\/|\.coverage)$|\.(pyc|log)$/i;

const listed = (paths: string[]): string => oneLine(paths.join(', '), 300);

export const protectedPaths = (changes: Changes): string[] =>
  touchedPaths(changes).filter((path) => hasProtectedName(path, protectedNames(FOOTPRINTS)));

/** What the seat wrote that its patch lacks. */
export function omissions(seat: string, { leftOut, files }: Changes): string[] {
  if (!leftOut) return [];
  const { permissions = [], secret = [] } = leftOut;
  const ignored = leftOut.ignored.filter((path) => !LITTER.test(path));
  // Agents leave empty hidden folders of their own, and a folder that the patch empties was not made.
  const left = files.map(({ path, from }) => from ?? path);
  const empty = leftOut.emptyFolders.filter(
    (folder) => !/(^|\/)\./.test(folder) && !LITTER.test(folder) && !left.some((path) => path.startsWith(folder)),
  );
  return [
    leftOut.large.length > 0 &&
      `${seat} also wrote files too large for a patch, which its patch lacks: ${listed(leftOut.large)}`,
    ignored.length > 0 &&
      `${seat} also wrote files that git ignores or --setup made, which its patch lacks: ${listed(ignored)}`,
    secret.length > 0 &&
      `${seat} also wrote in place of secret files that it was not given, which its patch lacks: ${listed(secret)}`,
    permissions.length > 0 &&
      `${seat} also changed who may read or write files, which its patch lacks: ${listed(permissions)}`,
    empty.length > 0 && `${seat} also made empty folders, which its patch lacks: ${listed(empty)}`,
  ].flatMap((caution) => caution || []);
}

/** Every warning about a seat's work. */
export function cautions(seat: string, changes: Changes, preparedFiles: string[]): string[] {
  const prepared = changes.files.flatMap(({ path, isNew }) => (!isNew && preparedFiles.includes(path) ? path : []));
  const refused = protectedPaths(changes);
  return [
    prepared.length > 0 &&
      `The patch of ${seat} edits what --setup changed, so it may apply only after that set-up: ${listed(prepared)}`,
    touchedPaths(changes).includes(REPOSITORY_FILE) &&
      `The patch of ${seat} edits ${REPOSITORY_FILE}. That has no effect on this run, but will on later ones once it is committed.`,
    ...omissions(seat, changes),
    refused.length > 0 &&
      `The patch of ${seat} writes to a protected path, so \`runs apply\` will refuse it: ${listed(refused)}`,
  ].flatMap((caution) => caution || []);
}
