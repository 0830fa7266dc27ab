// From a fix to the commit that wrote what it removes. Each limit gives up cases so that more of the rest are right.
import type { Git } from '../../../git/git';
import { firstParent } from '../../../git/history';
import {
  authorsOfLines,
  type Commit,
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

/** The numbers of the lines of code that the fix removes from each file. */
async function removedCode(git: Git, fix: Commit, files: TouchedFile[]): Promise<Map<TouchedFile, number[]>> {
  const removed = new Map<TouchedFile, number[]>();
  for (const file of files.filter((each) => each.removed > 0)) {
    const numbers = (await removedLines(git, fix.id, file)).flatMap(({ number, text }) => (isCode(text) ? number : []));
    if (numbers.length > 0) removed.set(file, numbers);
  }
  return removed;
}

async function soleAuthor(git: Git, fix: Commit, removed: Map<TouchedFile, number[]>): Promise<string | undefined> {
  const [commit, time] = [`${fix.id}^`, fix.time - MAX_SECONDS_APART];
  const authors = new Set<string>();
  for (const [{ oldPath: path }, numbers] of removed) {
    const found = await authorsOfLines(git, { commit, path, numbers, time });
    for (const id of found ?? []) authors.add(id);
    if (!found || authors.size > 1) return undefined;
  }
  return [...authors][0];
}

/** A shallow clone's oldest commit seems to have written all that is older. */
export const isCutOff = async (git: Git, { id, parents }: Commit): Promise<boolean> =>
  parents.length === 0 && (await firstParent(git, id)) !== undefined;

/** `touched` are the fix's files. */
export async function traceFix(git: Git, fix: Commit, touched: TouchedFile[] | undefined): Promise<string | undefined> {
  const files = sourcesAmong(touched);
  if (files.length > MAX_FIX_FILES || linesIn(files) > MAX_FIX_LINES) return undefined;
  const removed = await removedCode(git, fix, files);
  const added = files.reduce((sum, file) => sum + file.added, 0);
  if (added > MAX_ADDED_PER_REMOVED * ([...removed.values()].flat().length + 1)) return undefined;
  const id = await soleAuthor(git, fix, removed);
  if (id === undefined) return undefined;
  const [[author], byCommit] = await Promise.all([readCommits(git, [id]), touchedFiles(git, [id])]);
  // What a merge wrote itself is lost among what it brought in.
  if (!author || author.parents.length > 1 || (await isCutOff(git, author))) return undefined;
  const written = sourcesAmong(byCommit.get(id));
  const isNear = fix.time - author.time <= MAX_SECONDS_APART;
  const explainsAll = files.every((file) => removed.has(file) || written.some(({ path }) => path === file.oldPath));
  return isNear && explainsAll && linesIn(written) <= MAX_COMMIT_LINES ? id : undefined;
}
