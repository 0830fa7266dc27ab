// Limits: a file that the user has renamed is a conflict. Plain `git apply` may refuse a file under a filter, `ident`
// or `working-tree-encoding`, which `runs apply` takes.
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { sha256 } from '../core/digest';
import { errorMessage, Refusal } from '../core/errors';
import { oneLine } from '../core/text';
import { listFolder, realPathIfThere } from '../files/folders';
import { replaceFile } from '../files/replace';
import { type Content, filesUnder, isLink, pruneFolders, readContent, statEntry } from '../files/tree-entries';
import { stepsTo } from './layout';
import { findBases, type Merged, mergeFile } from './merge';
import { Merger } from './merger';
import { sectionsOf } from './patch-sections';
import { WITHOUT_REPOSITORY } from './policy';
import type { Git } from './run';
import type { Changes, WorkingTree } from './shapes';
import { foldedName, Staging, type Write } from './staging';

export const conflict = (message: string, hint: string): Refusal =>
  new Refusal('conflict', `${message} Nothing was changed.`, hint);

export const touchedPaths = ({ files }: Changes): string[] =>
  files.flatMap(({ path, from }) => (from ? [from, path] : path));

interface ApplyOptions {
  start?: WorkingTree;
  /** A folder of ours in which to note the merged files. Merging one of them again could repeat a line. */
  notes?: string;
}

const listed = (paths: string[]): string => oneLine([...new Set(paths)].join(', '), 2000);
const digest = (data: string | Buffer): string => sha256(data).slice(0, 24);
const isSame = (a: Content | undefined, b: Content): boolean => a?.mode === b.mode && a.bytes.equals(b.bytes);

/** Where case is ignored, a file that was renamed in case alone would be found under both names. */
function readerFor(root: string, paths: string[]): (path: string) => Content | undefined {
  const spellings = new Map<string, number>();
  for (const name of paths.map(foldedName)) spellings.set(name, (spellings.get(name) ?? 0) + 1);
  return (path) =>
    spellings.get(foldedName(path)) === 1 ||
    listFolder(dirname(join(root, path))).some(({ name }) => name === basename(path))
      ? readContent(root, path)
      : undefined;
}

/** The file or link that stands where the path needs a folder, or the path itself if it is a folder with files. */
function obstacle(root: string, path: string, removed: Set<string>): string | undefined {
  const above = stepsTo(path)
    .slice(0, -1)
    .find((step) => statEntry(root, step));
  if (above !== undefined) return removed.has(above) ? undefined : above;
  const isFolder = lstatSync(join(root, path), { throwIfNoEntry: false })?.isDirectory();
  return isFolder && filesUnder(root, path).some((inner) => !removed.has(inner)) ? path : undefined;
}

function checkWay(root: string, writes: Write[], removals: string[], hint: string): void {
  const removed = new Set(removals);
  const obstacles = writes.flatMap(({ path }) => obstacle(root, path, removed) ?? []);
  const links = obstacles.filter((path) => statEntry(root, path)?.isSymbolicLink());
  if (links.length > 0) throw conflict(`The patch would write through a link: ${listed(links)}.`, hint);
  if (obstacles.length > 0) throw conflict(`The patch conflicts with your ${listed(obstacles)}.`, hint);
}

/**
 * Merges a patch into the working tree alone. A conflict changes nothing. If it is stopped, it can be run again.
 * @returns False if the patch was there already.
 */
export async function applyChanges(
  git: Git,
  changes: Changes,
  hint: string,
  { start, notes }: ApplyOptions = {},
): Promise<boolean> {
  const root = realPathIfThere(git.directory) ?? git.directory;
  const paths = touchedPaths(changes);
  const unfit = paths.filter((path) => path.includes('\ufffd') || /(^|\/)(\.\.|\.git|)(\/|$)/i.test(path));
  if (unfit.length > 0) throw conflict(`The patch has a name that cannot be written: ${listed(unfit)}.`, hint);
  const key = digest(changes.base64);
  const staging = new Staging(root, `.cli-agents-apply-${key}`);
  const journal = notes && join(notes, `applied-${key}`);
  const noted = new Set(journal && existsSync(journal) ? readFileSync(journal, 'utf8').split('\n') : []);
  const noteOf = (slot: string, { bytes }: Content): string => `${slot} ${digest(bytes)}`;

  const read = readerFor(root, paths);
  const items = sectionsOf(changes).map((section, index) => {
    const { path, from } = section.file;
    const slot = String(index);
    const there = read(path);
    const source = from === undefined ? undefined : read(from);
    // We may have been stopped between removing a renamed file and putting it in its new place.
    const ours = source ?? there ?? (from === undefined ? undefined : staging.read(slot));
    return { section, slot, there, source, ours };
  });
  const bases = await findBases(git, items, start);
  const lost = items.filter(
    ({ section, ours }, index) => section.oldId && !bases[index] && (ours || !section.isDeleted),
  );
  if (lost.length > 0)
    throw conflict(
      `${listed(lost.map(({ section }) => section.file.path))} changed, and git no longer has what the patch started from.`,
      hint,
    );

  const [writes, removals, conflicts]: [Write[], string[], string[]] = [[], [], []];
  const merger = new Merger();
  try {
    const patched = await merger.patch(items.map(({ section }, index) => ({ section, base: bases[index] })));
    for (const [index, { section, slot, there, source, ours }] of items.entries()) {
      const { path, from } = section.file;
      const [base, theirs] = [bases[index], patched[index]];
      const isMerged = ours && !isLink(ours.mode) && noted.has(noteOf(slot, ours));
      const merged: Merged = await mergeFile(
        merger,
        isMerged ? { section, base: ours.bytes, ours, theirs: ours.bytes } : { section, base, ours, theirs },
      );
      if (merged === 'conflict') conflicts.push(source && from ? from : path);
      else if (merged === 'deleted') removals.push(...(there ? [path] : []));
      else if (source && there && !there.bytes.equals(merged.bytes)) conflicts.push(path);
      else {
        if (source && from) removals.push(from);
        if (!isSame(there, merged)) writes.push({ ...merged, path, slot });
        if (theirs && !merged.bytes.equals(theirs)) noted.add(noteOf(slot, merged));
      }
    }
  } finally {
    merger.close();
  }
  if (conflicts.length > 0) throw conflict(`The patch conflicts with your ${listed(conflicts)}.`, hint);
  checkWay(root, writes, removals, hint);
  if (writes.length + removals.length === 0 && !staging.isResumed) return false;

  try {
    if (journal && noted.size > 0) replaceFile(journal, [...noted].join('\n'));
    staging.prepare(writes, removals);
  } catch (error) {
    throw conflict(
      `The patch cannot be written: ${oneLine(errorMessage(error), 300)}.`,
      'Mend that, and apply it again.',
    );
  }
  // An editor may have saved a file while git was merging.
  const stale = items.filter(({ section: { file }, there, source }) =>
    [{ path: file.path, seen: there }, ...(file.from ? [{ path: file.from, seen: source }] : [])].some(
      ({ path, seen }) => (seen ? !isSame(read(path), seen) : read(path)),
    ),
  );
  if (stale.length > 0) {
    staging.abandon();
    throw conflict(
      `${listed(stale.map(({ section }) => section.file.path))} changed just now.`,
      'Apply the patch again.',
    );
  }
  try {
    staging.commit(writes, removals);
  } catch (error) {
    throw new Refusal(
      'conflict',
      `The patch is applied only in part: ${oneLine(errorMessage(error), 300)}.`,
      'Nothing is lost. Mend that, and apply it again to finish.',
    );
  }
  pruneFolders(
    root,
    items.flatMap(({ section: { file, isDeleted } }) => file.from ?? (isDeleted ? file.path : [])),
  );
  staging.close();
  return true;
}

/** Gives a copy of the starting point the bytes that `runs apply` gives. */
export async function applyInCopy(git: Git, changes: Changes): Promise<void> {
  const hint = 'The set-up, a submodule or a filtered file is not as it was. Make a new attempt.';
  if (changes.files.length > 0)
    await applyChanges({ ...git, env: { ...WITHOUT_REPOSITORY, ...git.env } }, changes, hint);
}
