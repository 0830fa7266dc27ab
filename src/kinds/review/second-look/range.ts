import { listTracked, listUntracked } from '../../../git/diff';
import type { Git } from '../../../git/git';
import { branchNamed, commitNamed, commitsOf, commonAncestor, isAncestor, isTree } from '../../../git/history';
import type { Range } from '../change/change';
import { originOf } from '../change/history';
import { beingMerged } from '../change/merged';
import { defaultBranch, resolveRange, sinceHead } from '../change/range';
import type { GitSelection } from '../change/selection';
import type { Origin, ReviewSpec, Upstream, Version } from '../saved';
import { othersWork } from './others-work';
import type { ReviewRun } from './plan';

// What has become of the change that an earlier review read, after commits, amends, rebases and switches of branch.

interface Continued {
  range: Range;
  origin: Origin;
}

export function sharesFile(parent: ReviewRun | undefined, paths: string[]): boolean {
  if (!parent) return false;
  const { snapshots, skipped, earlier } = parent.job.review;
  const known = new Set([
    ...snapshots.map(({ path }) => path),
    ...skipped.map(({ file }) => file),
    ...(earlier?.files ?? []),
  ]);
  return paths.some((path) => known.has(path));
}

async function touchesEarlier(git: Git, parent: ReviewRun, range: Range): Promise<boolean> {
  const lists = await Promise.all([
    listTracked(git, range),
    range.to.kind === 'working-tree' ? listUntracked(git) : [],
  ]);
  return sharesFile(
    parent,
    lists.flat().flatMap(({ path, oldPath }) => [path, oldPath]),
  );
}

const between = (from: string, id: string): Range => ({ description: '', from, to: { kind: 'commit', id } });

/** An earlier release saved only the options and the reviewed commit. */
async function recoverOrigin(git: Git, { asked = {}, version }: ReviewSpec): Promise<Origin | null> {
  const head = await commitNamed(git, 'HEAD');
  const tip = version.kind === 'commit' ? version.id : (version.kind === 'index' && version.head) || head;
  if (!tip || !(await commitNamed(git, tip))) return null;
  const wasGuessed = version.kind === 'commit' && asked.commit === undefined;
  const base = asked.base ?? ((wasGuessed && (await defaultBranch(git))) || undefined);
  const start = base ? await commonAncestor(git, base, tip) : asked.commit && (await commitNamed(git, `${tip}^`));
  const isOfThePast = asked.commit !== undefined && asked.commit !== 'HEAD' && tip !== head;
  return { from: start || tip, tip, ref: isOfThePast ? null : (asked.head ?? 'HEAD'), branch: null, base };
}

async function pathsIn(git: Git, id: string): Promise<string[]> {
  const parent = await commitNamed(git, `${id}^`);
  return parent ? (await listTracked(git, between(parent, id))).map(({ path }) => path) : [];
}

/** The earlier starting point, or after a rebase the commit that has taken its place. */
async function keptStart(git: Git, { from, tip: oldTip }: Origin, tip: string): Promise<string | null> {
  if (!oldTip || (await isAncestor(git, oldTip, tip))) return from;
  const [first] = await commitsOf(git, oldTip, from);
  if (first && !(await isAncestor(git, first.id, tip))) {
    const paths = new Set(await pathsIn(git, first.id));
    for (const { id, stamp } of await commitsOf(git, tip, oldTip))
      if (stamp === first.stamp && (await pathsIn(git, id)).some((path) => paths.has(path)))
        return commitNamed(git, `${id}^`);
  }
  // The empty tree is no commit, and stays the start whatever follows.
  return (await isTree(git, from)) ? from : commonAncestor(git, from, tip);
}

/** Null unless the base is another branch, which does not hold the change itself. `HEAD~2` moves with each commit. */
async function mergeBase(git: Git, parent: ReviewRun, before: Origin, tip: string): Promise<string | null> {
  const baseBranch = before.base && (await branchNamed(git, before.base));
  const start = baseBranch && baseBranch !== before.branch && (await commonAncestor(git, baseBranch, tip));
  if (!start || start === before.from) return start || null;
  const [first] = before.tip ? await commitsOf(git, before.tip, before.from) : [];
  const holdsChange = first
    ? await isAncestor(git, first.id, start)
    : start === tip && (await touchesEarlier(git, parent, between(before.from, start)));
  return holdsChange ? null : start;
}

/** With no base named, what a merge or a rebase brought in from the default branch is still no part of the change. */
async function pastOthersWork(git: Git, parent: ReviewRun, from: string, tip: string): Promise<string> {
  const base = await defaultBranch(git);
  const start = base && (await commonAncestor(git, base, tip));
  if (!start || start === from || start === tip || !(await isAncestor(git, from, start))) return from;
  // Commits that touch the same files may be the change itself, pushed or squashed.
  return (await touchesEarlier(git, parent, between(from, start))) ? from : start;
}

const othersWorkSince = (
  git: Git,
  parent: ReviewRun,
  before: Origin,
  now: Origin & { tip: string },
): Promise<Upstream[]> =>
  othersWork(git, {
    before,
    now,
    askedAt: Date.parse(parent.job.subject?.askedAt ?? parent.startedAt),
    touchesEarlier: (from, to) => touchesEarlier(git, parent, between(from, to)),
  });

/** Whether the options name the change as they did before, but for the uncommitted edits. */
function isNamedAlike(selection: GitSelection, { asked = {} }: ReviewSpec): boolean {
  if (selection.kind === 'base') return selection.ref === asked.base?.trim() && selection.head === asked.head?.trim();
  if (selection.kind === 'commit') return selection.ref === asked.commit?.trim();
  return (
    selection.kind !== 'whole' &&
    [asked.base, asked.commit, asked.diff].every((ref) => ref === undefined) &&
    !asked.whole
  );
}

async function versionFor(git: Git, selection: GitSelection, tip: string | null): Promise<Version> {
  if (selection.kind === 'staged') return (await sinceHead(git, 'staged')).to;
  const isCommitted = (selection.kind === 'base' || selection.kind === 'commit') && !selection.uncommitted;
  return isCommitted && tip ? { kind: 'commit', id: tip } : { kind: 'working-tree' };
}

function describe(from: string, tip: string | null, to: Version, since: string): string {
  const edits = to.kind === 'commit' ? null : `the ${to.kind === 'index' ? 'staged' : 'uncommitted'} change`;
  return [tip !== null && (tip !== from || !edits) && `the commits since ${since}`, edits]
    .filter(Boolean)
    .join(' and ');
}

/** The earlier change, grown by what has happened on its branch since. */
async function extended(
  git: Git,
  parent: ReviewRun,
  before: Origin,
  selection: GitSelection,
): Promise<Continued | null> {
  const ref = 'uncommitted' in selection && selection.uncommitted ? 'HEAD' : before.ref;
  const tip = ref === null ? before.tip : await commitNamed(git, ref);
  if (!tip && before.tip) return null;
  const branch = ref && (await branchNamed(git, ref));
  const start = tip && (await mergeBase(git, parent, before, tip));
  // A new branch from a base that has taken the change in is new work.
  if (
    !start &&
    before.base &&
    branch &&
    before.branch &&
    branch !== before.branch &&
    (await branchNamed(git, before.base))
  )
    return null;
  const kept = start || (tip ? await keptStart(git, before, tip) : before.from);
  if (!kept) return null;
  const from = start || !tip || tip === before.tip ? kept : await pastOthersWork(git, parent, kept, tip);
  const to = await versionFor(git, selection, tip);
  const { version, description } = parent.job.review;
  const isAsItWas = from === before.from && tip === before.tip && to.kind === version.kind;
  const since = (start && before.base) || from.slice(0, 10);
  const now = { ...before, from, tip, ref, branch };
  // Since a merge base, all is the branch's own.
  const committed = start || !tip ? [] : await othersWorkSince(git, parent, before, { ...now, tip });
  const upstream = [
    ...committed,
    ...(to.kind === 'commit' ? [] : await beingMerged(git, start ? before.base : undefined)),
  ];
  const range = { description: isAsItWas ? description : describe(from, tip, to, since), from, to, base: before.base };
  return { range: { ...range, upstream }, origin: { ...now, upstream: upstream.length > 0 ? upstream : undefined } };
}

/** A change that is named anew. A commit on top of the earlier change extends it, if it touches the same files. */
async function named(git: Git, parent: ReviewRun, before: Origin, selection: GitSelection): Promise<Continued | null> {
  const range = await resolveRange(git, selection);
  const origin = await originOf(git, range, selection);
  if (selection.kind !== 'commit') return { range, origin };
  if (!(await touchesEarlier(git, parent, range))) return null;
  if (range.from === before.from || origin.tip === before.tip) return { range, origin };
  if (!before.tip || !(await isAncestor(git, before.tip, range.from))) return null;
  const description = describe(before.from, origin.tip, range.to, before.from.slice(0, 10));
  const { from } = before;
  const upstream = await othersWorkSince(git, parent, before, { ...origin, from, tip: origin.tip ?? range.from });
  return { range: { ...range, from, description, upstream }, origin: { ...origin, from, upstream } };
}

async function isSameChange(
  git: Git,
  parent: ReviewRun,
  before: Origin,
  { range, origin }: Continued,
): Promise<boolean> {
  if (origin.branch !== null && origin.branch === before.branch) return true;
  const { asked, version } = parent.job.review;
  // Other work on the files of a pull request says nothing of its findings.
  if (asked?.pr !== undefined)
    return version.kind === 'commit' && isAncestor(git, version.id, range.to.kind === 'commit' ? range.to.id : 'HEAD');
  const descends = !before.tip || (origin.tip !== null && (await isAncestor(git, before.tip, origin.tip)));
  // A branch that is no more may only have been renamed.
  const isOtherBranch = origin.branch && before.branch && (await commitNamed(git, before.branch));
  if (isOtherBranch && !descends) return false;
  return (!isOtherBranch && origin.tip === before.tip) || touchesEarlier(git, parent, range);
}

/** What a second look reviews, or null if this is another change than the earlier review read. */
export async function continuedRange(
  git: Git,
  parent: ReviewRun,
  selection: GitSelection,
  warn: (message: string) => void,
): Promise<Continued | null> {
  const { review } = parent.job;
  const known = review.origin ?? (await recoverOrigin(git, review));
  const before = known ?? { from: '', tip: '0', ref: null, branch: null };
  const isAlike = known && isNamedAlike(selection, review);
  if (!isAlike && selection.kind === 'unnamed') return null;
  const next = await (isAlike ? extended : named)(git, parent, before, selection);
  if (!next || !(await isSameChange(git, parent, before, next))) return null;
  if (isAlike && selection.kind === 'commit' && next.origin.ref === null)
    warn(
      'That commit is not the newest, so fixes in later commits are left out. --uncommitted takes in all that follows it.',
    );
  // A detached HEAD is a detour, after which another branch is still another change.
  return { ...next, origin: { ...next.origin, branch: next.origin.branch ?? before.branch } };
}
