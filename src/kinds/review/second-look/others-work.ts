// What has come onto a branch since its review, and is not the author's: merged, pulled, or there before a switch.
import { type Commit, idsAlong, lineOfCommits, ownAddress, readReflog } from '../../../git/arrivals';
import type { Git } from '../../../git/git';
import { branchNamed, isAncestor } from '../../../git/history';
import { broughtBy, DEFAULT_BRANCHES, mergedFromUpstream } from '../change/merged';
import type { Origin, Upstream } from '../saved';

export interface Since {
  before: Origin;
  now: Origin & { tip: string };
  /** When the earlier review was asked for, in milliseconds. */
  askedAt: number;
  touchesEarlier(from: string, to: string): Promise<boolean>;
}

/** Where it cannot tell, a commit is the author's, and so is reviewed. */
async function workIn(git: Git, commits: Commit[], since: Since): Promise<Upstream[]> {
  const { before, now, askedAt } = since;
  const defaults = await Promise.all(DEFAULT_BRANCHES.map((name) => branchNamed(git, name)));
  const shared = defaults.flatMap((name) => (name && name !== now.branch ? name : []));
  const [reflog, address, reviewed, unpublished, unlanded] = await Promise.all([
    readReflog(git),
    ownAddress(git),
    before.tip ? lineOfCommits(git, before.tip, [before.from]) : [],
    idsAlong(git, [now.tip], [now.from, ...shared, '--remotes']),
    idsAlong(git, [now.tip], [now.from, ...shared]),
  ]);
  const authors = new Set([address, ...reviewed.map(({ author }) => author)]);
  const switchedAt = now.branch !== before.branch && reflog?.switchedAt;

  async function isOthers({ id, author, time }: Commit, first: string): Promise<boolean> {
    if (switchedAt && time <= askedAt && (await isAncestor(git, id, switchedAt))) return true;
    if (unpublished.has(id) || reflog?.madeHere.has(id)) return false;
    if (!authors.has(author)) return true;
    return reflog !== null && !unlanded.has(id) && !(await since.touchesEarlier(first, id));
  }

  const landsChange = async (first: string, second: string): Promise<boolean> =>
    before.tip !== null && (await isAncestor(git, before.tip, second)) && !(await isAncestor(git, before.tip, first));

  async function mergedBy(commit: Commit, first: string, second: string): Promise<Upstream[]> {
    const side = await lineOfCommits(git, second, [first]);
    const isForeign = side.every(({ id, author }) => !authors.has(author) && !reflog?.madeHere.has(id));
    return isForeign ? broughtBy(git, first, second) : mergedFromUpstream(git, commit);
  }

  const work: Upstream[] = [];
  let run: Upstream | undefined;
  for (const commit of commits) {
    const [first, second] = commit.parents;
    if (!first || (second && (await landsChange(first, second)))) continue;
    if ((second && reflog?.madeHere.has(second)) || !(await isOthers(commit, first))) {
      if (second) work.push(...(await mergedBy(commit, first, second)));
    } else if (run?.theirs === first) run.theirs = commit.id;
    else {
      run = { base: first, theirs: commit.id };
      work.push(run);
    }
  }
  return work;
}

/** Those that were known at the earlier review and still lie within the change. */
async function stillWithin(git: Git, { upstream = [] }: Origin, from: string, tip: string): Promise<Upstream[]> {
  const kept: Upstream[] = [];
  for (const each of upstream)
    if ((await isAncestor(git, each.theirs, tip)) && !(await isAncestor(git, each.theirs, from))) kept.push(each);
  return kept;
}

export async function othersWork(git: Git, since: Since): Promise<Upstream[]> {
  const { before, now } = since;
  const work = await stillWithin(git, before, now.from, now.tip);
  if (!before.tip || before.tip === now.tip) return work;
  const commits = await lineOfCommits(git, now.tip, [before.tip, now.from]);
  const added = commits.length > 0 ? await workIn(git, commits, since) : [];
  return [...work, ...added.filter(({ theirs }) => !work.some((known) => known.theirs === theirs))];
}
