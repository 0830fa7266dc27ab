// Finds the commits that brought in a bug, by their later fixes.
// Limit: some refactorings and changes of types pass for cases, until the judge drops them.
import { nowMs } from '../../../core/clock';
import { mapLimited } from '../../../core/concurrency';
import { count, withCommas } from '../../../core/text';
import type { Git } from '../../../git/git';
import { isAncestor } from '../../../git/history';
import { type Commit, commitsSince, expandIds, readCommits, touchedFiles } from '../../../git/past';
import type { Bug, Case } from '../saved';
import { blamedIn, soundsLikeFix, subjectOf } from './message';
import { type Horizon, horizonSince, isCosmetic, isCutOff, traceFix, unlessUnreadable } from './trace';

const COMMITS_AT_ONCE = 500;
/** Few, since the work on those past the limit is wasted. */
const FIXES_AT_ONCE = 16;
const PARALLEL = 4;
const PROGRESS_MS = 2000;

interface Cause {
  commit: string;
  bug: Bug;
}

export interface Search {
  head: string;
  since: Date;
  limit: number;
  say?(progress: string): void;
}

/** A backport names a commit of another branch, so only an ancestor is believed. */
async function namedBy(git: Git, fix: Commit): Promise<string[]> {
  const ids = (await expandIds(git, blamedIn(fix.message))).flatMap((id) => id ?? []);
  const believed: string[] = [];
  for (const commit of await readCommits(git, ids))
    if ((await isAncestor(git, commit.id, fix.id)) && !(await isCutOff(git, commit))) believed.push(commit.id);
  return believed;
}

async function causesOf(git: Git, fixes: Commit[], horizon: Horizon, unread: Commit[]): Promise<Cause[]> {
  const ids = fixes.map(({ id }) => id);
  const touched = await touchedFiles(git, ids).catch(unlessUnreadable);
  const trace = async (fix: Commit, named: string[]): Promise<string[]> => {
    const files = (touched ?? (await touchedFiles(git, [fix.id]))).get(fix.id);
    if (named.length > 0) return (await isCosmetic(git, fix, files)) ? [] : named;
    const id = await traceFix(git, fix, files, horizon);
    return id ? [id] : [];
  };
  const causes = await mapLimited(fixes, PARALLEL, async (fix) => {
    const summary = subjectOf(fix.message);
    const named = await namedBy(git, fix);
    const commits = named.length > 0 || soundsLikeFix(summary) ? await trace(fix, named).catch(unlessUnreadable) : [];
    if (!commits) unread.push(fix);
    const bug: Bug = { fix: fix.id, source: named.length > 0 ? 'named' : 'blame', summary };
    return (commits ?? []).map((commit) => ({ commit, bug }));
  });
  return causes.flat();
}

const mayBeFix = ({ message }: Commit): boolean => soundsLikeFix(subjectOf(message)) || blamedIn(message).length > 0;

/** Newest fix first, a few at a time. `done` counts the commits read so far. */
async function* causesSince(
  git: Git,
  { head, since, say }: Omit<Search, 'limit'>,
  unread: Commit[],
): AsyncGenerator<{ causes: Cause[]; done: number }> {
  const ids = await commitsSince(git, head, since.getTime() / 1000);
  say?.(`Looking for fixes in ${count(ids.length, 'commit')}.`);
  const horizon = await horizonSince(git, head, since.getTime() / 1000);
  for (let read = 0; read < ids.length; read += COMMITS_AT_ONCE) {
    const commits = await readCommits(git, ids.slice(read, read + COMMITS_AT_ONCE));
    const fixes = commits.filter(mayBeFix);
    while (fixes.length > 0) {
      const batch = fixes.splice(0, FIXES_AT_ONCE);
      const done = read + commits.findLastIndex((commit) => batch.includes(commit)) + 1;
      yield { causes: await causesOf(git, batch, horizon, unread), done };
    }
  }
}

function gather(cases: Map<string, Case>, causes: Cause[], limit = Infinity): Map<string, Case> {
  for (const { commit, bug } of causes) {
    if (cases.size < limit && !cases.has(commit)) cases.set(commit, { commit, bugs: [] });
    cases.get(commit)?.bugs.push(bug);
  }
  return cases;
}

/** Those with the newest fix first. `unread` are the fixes that git failed on. */
export async function mineCases(git: Git, search: Search): Promise<{ cases: Case[]; unread: Commit[] }> {
  const cases = new Map<string, Case>();
  const unread: Commit[] = [];
  let saidAt = nowMs();
  for await (const { causes, done } of causesSince(git, search, unread)) {
    if (gather(cases, causes, search.limit).size >= search.limit) break;
    if (nowMs() - saidAt < PROGRESS_MS) continue;
    search.say?.(`${count(cases.size, 'case')} in the newest ${withCommas(done)} of them.`);
    saidAt = nowMs();
  }
  return { cases: [...cases.values()], unread };
}

/** As far as the caller reads, and the same each time. A commit comes again for a much older fix. */
export async function* eachCase(git: Git, head: string, since: Date): AsyncGenerator<Case> {
  for await (const { causes } of causesSince(git, { head, since }, [])) yield* gather(new Map(), causes).values();
}
