// From a fix to the commit that wrote what it removes. Each limit gives up cases so that more of the rest are right.
import { Refusal } from '../../../core/errors';
import type { Git } from '../../../git/git';
import { firstParent } from '../../../git/history';
import {
  authorsOfLines,
  type Commit,
  hasAnyLine,
  mainLineSince,
  readCommits,
  removedLines,
  type TouchedFile,
  touchedFiles,
} from '../../../git/past';
import { isCode, isSource } from './source';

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

/** The numbers of the lines of code that the fix removes from each file. */
async function removedCode(git: Git, fix: Commit, files: TouchedFile[]): Promise<Map<TouchedFile, number[]>> {
  const removed = new Map<TouchedFile, number[]>();
  for (const file of files.filter((each) => each.removed > 0)) {
    const numbers = (await removedLines(git, fix.id, file)).flatMap(({ number, text }) => (isCode(text) ? number : []));
    if (numbers.length > 0) removed.set(file, numbers);
  }
  return removed;
}

/**
 * For a fix, a commit whose lines lead to no case: it is too old, or the first and too large. Comparing with it is quick,
 * where `git blame` would walk through a year of history. It gives up the rare case whose line repeats an old one.
 */
export type Horizon = (fix: Commit) => string | undefined;

export async function horizonSince(git: Git, time: number): Promise<Horizon> {
  const line = await mainLineSince(git, time - 2 * MAX_SECONDS_APART);
  const first = line.slice(-1).map(({ id }) => id);
  const touched = await touchedFiles(git, first).catch(unlessUnreadable);
  const tooLarge = first.find((id) => linesIn(sourcesAmong(touched?.get(id))) > MAX_COMMIT_LINES);
  return (fix) => line.find((commit) => fix.time - commit.time > MAX_SECONDS_APART)?.id ?? tooLarge;
}

async function soleAuthor(
  git: Git,
  fix: Commit,
  removed: Map<TouchedFile, number[]>,
  horizon: string | undefined,
): Promise<string | undefined> {
  const authors = new Set<string>();
  for (const [{ oldPath: path }, numbers] of removed) {
    const lines = { commit: `${fix.id}^`, path, numbers };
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
  return isNear && explainsAll && linesIn(written) <= MAX_COMMIT_LINES ? id : undefined;
}
