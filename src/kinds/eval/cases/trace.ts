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
const MAX_COMMIT_LINES = 1000;
const MAX_SECONDS_APART = 365 * 86_400;

const sourcesAmong = (files: TouchedFile[] = []): TouchedFile[] => files.filter(({ path }) => isSource(path));
const linesIn = (files: TouchedFile[]): number => files.reduce((sum, { added, removed }) => sum + added + removed, 0);

async function soleAuthor(git: Git, fix: Commit, files: TouchedFile[]): Promise<string | undefined> {
  const [parent] = fix.parents;
  const authors = new Set<string>();
  for (const file of files.filter(({ removed }) => removed > 0)) {
    const numbers = (await removedLines(git, fix.id, file)).flatMap(({ number, text }) => (isCode(text) ? number : []));
    if (!parent || numbers.length === 0) continue;
    const time = fix.time - MAX_SECONDS_APART;
    const found = await authorsOfLines(git, { commit: parent, path: file.oldPath, numbers, time });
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
  const id = await soleAuthor(git, fix, files);
  if (id === undefined) return undefined;
  const [[author], written] = await Promise.all([readCommits(git, [id]), touchedFiles(git, [id])]);
  // What a merge wrote itself is lost among what it brought in.
  if (!author || author.parents.length > 1 || (await isCutOff(git, author))) return undefined;
  const isNear = fix.time - author.time <= MAX_SECONDS_APART;
  return isNear && linesIn(sourcesAmong(written.get(id))) <= MAX_COMMIT_LINES ? id : undefined;
}
