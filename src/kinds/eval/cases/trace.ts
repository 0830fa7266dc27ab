// From a fix to the commit that wrote what it removes. Each limit gives up cases so that more of the rest are right.
import { Refusal } from '../../../core/errors';
import type { Git } from '../../../git/git';
import { firstParent } from '../../../git/history';
import {
  authorsOfLines,
  bothVersions,
  type Commit,
  editsIn,
  hasAnyLine,
  mainLineSince,
  type NumberedLine,
  readCommits,
  removedLines,
  type TouchedFile,
  touchedFiles,
} from '../../../git/past';
import { isTestPath } from '../../shared/test-paths';
import { onlyMoved } from './moved';
import { isCode, isDescription, isSource } from './source';
import { codeTokens, doTheSame, linesWith, PYTHON } from './tokens';

const MAX_FIX_LINES = 50;
const MAX_FIX_FILES = 6;
/** A fix that mostly adds supplies something that was missing, and the lines that it removes were only in its way. */
const MAX_ADDED_PER_REMOVED = 5;
const MAX_COMMIT_LINES = 1000;
const MAX_SECONDS_APART = 365 * 86_400;

const sourcesAmong = (files: TouchedFile[] = []): TouchedFile[] => files.filter(({ path }) => isSource(path));
const linesIn = (files: TouchedFile[]): number => files.reduce((sum, { added, removed }) => sum + added + removed, 0);

/** One file that a partial clone lacks should not cost every other case. */
export function unlessUnreadable(error: unknown): undefined {
  if (error instanceof Refusal && error.code === 'usage') return undefined;
  throw error;
}

/** The numbers of a file's lines that hold code, before the commit. Undefined if the commit left what it does alone. */
async function codeChangedBy(git: Git, id: string, file: TouchedFile): Promise<Set<number> | undefined> {
  const [before = [], after = []] = (await bothVersions(git, id, file)).map((text) => codeTokens(file.path, text));
  return doTheSame(before, after) ? undefined : linesWith(before);
}

/** Whether all that it changes, beside any tests, is documentation, types or formatting. */
export async function isCosmetic(git: Git, fix: Commit, touched: TouchedFile[] = []): Promise<boolean> {
  const files = touched.filter(({ path }) => !isTestPath(path));
  for (const file of files.filter(({ path }) => !isDescription(path)))
    if (!isSource(file.path) || linesIn([file]) === 0 || (await codeChangedBy(git, fix.id, file))) return false;
  return files.length > 0;
}

type Removed = Map<TouchedFile, NumberedLine[]>;

/** The lines of code that the fix removes from each file. */
async function removedCode(git: Git, fix: Commit, files: TouchedFile[]): Promise<Removed> {
  const removed: Removed = new Map();
  for (const file of files.filter((each) => each.removed > 0)) {
    let lines = (await removedLines(git, fix.id, file)).filter(({ text }) => isCode(text));
    // Only the whole file tells a docstring's line from code. That is too slow to read for every fix.
    if (lines.length > 0 && PYTHON.test(file.path)) {
      const code = await codeChangedBy(git, fix.id, file);
      lines = lines.filter(({ number }) => code?.has(number));
    }
    if (lines.length > 0) removed.set(file, lines);
  }
  return removed;
}

/** If the fix writes the same lines elsewhere, their place was the bug, and a move can be its cause. */
async function isMereMove(
  git: Git,
  fix: Commit,
  removed: Removed,
  id: string,
  written: TouchedFile[],
): Promise<boolean> {
  const lines = [...removed.values()].flat().map(({ text }) => text.trim());
  if (written.every((file) => file.removed === 0) || !onlyMoved(lines, await editsIn(git, id, written))) return false;
  const rewritten = (await editsIn(git, fix.id, [...removed.keys()])).flatMap(({ added }) => added);
  return !lines.every((line) => rewritten.some((text) => text.trim() === line));
}

/**
 * For a fix, a commit whose lines lead to no case: it is too old, or the first and too large. Comparing with it is quick,
 * where `git blame` would walk through a year of history. It gives up the rare case whose line repeats an old one.
 */
export type Horizon = (fix: Commit) => string | undefined;

export async function horizonSince(git: Git, head: string, time: number): Promise<Horizon> {
  const line = await mainLineSince(git, head, time - 2 * MAX_SECONDS_APART);
  const first = line.slice(-1).map(({ id }) => id);
  const touched = await touchedFiles(git, first).catch(unlessUnreadable);
  const tooLarge = first.find((id) => linesIn(sourcesAmong(touched?.get(id))) > MAX_COMMIT_LINES);
  return (fix) => line.find((commit) => fix.time - commit.time > MAX_SECONDS_APART)?.id ?? tooLarge;
}

async function soleAuthor(
  git: Git,
  fix: Commit,
  removed: Removed,
  horizon: string | undefined,
): Promise<string | undefined> {
  const authors = new Set<string>();
  for (const [{ oldPath: path }, code] of removed) {
    const lines = { commit: `${fix.id}^`, path, numbers: code.map(({ number }) => number) };
    if (horizon && (await hasAnyLine(git, horizon, lines))) return undefined;
    const found = await authorsOfLines(git, lines, fix.time - MAX_SECONDS_APART);
    for (const id of found ?? []) authors.add(id);
    if (!found || authors.size > 1) return undefined;
  }
  return [...authors][0];
}

/** A shallow clone's oldest commit seems to have written all that is older. */
export const isCutOff = async (git: Git, { id, parents }: Commit): Promise<boolean> =>
  parents.length === 0 && (await firstParent(git, id)) !== undefined;

/** `touched` are the fix's files. */
export async function traceFix(
  git: Git,
  fix: Commit,
  touched: TouchedFile[] | undefined,
  horizon: Horizon,
): Promise<string | undefined> {
  const files = sourcesAmong(touched);
  if (files.length > MAX_FIX_FILES || linesIn(files) > MAX_FIX_LINES) return undefined;
  const removed = await removedCode(git, fix, files);
  const added = files.reduce((sum, file) => sum + file.added, 0);
  if (added > MAX_ADDED_PER_REMOVED * ([...removed.values()].flat().length + 1)) return undefined;
  const id = await soleAuthor(git, fix, removed, horizon(fix));
  if (id === undefined) return undefined;
  const [[author], byCommit] = await Promise.all([readCommits(git, [id]), touchedFiles(git, [id])]);
  // What a merge wrote itself is lost among what it brought in.
  if (!author || author.parents.length > 1 || (await isCutOff(git, author))) return undefined;
  const written = sourcesAmong(byCommit.get(id));
  const isNear = fix.time - author.time <= MAX_SECONDS_APART;
  const explainsAll = files.every((file) => removed.has(file) || written.some(({ path }) => path === file.oldPath));
  if (!isNear || !explainsAll || linesIn(written) > MAX_COMMIT_LINES) return undefined;
  return (await isMereMove(git, fix, removed, id, written)) || (await isCosmetic(git, fix, files)) ? undefined : id;
}
