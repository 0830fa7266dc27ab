// The one lookup of the current review, for `findings`, `fix`, `review -c` and MCP.
import { usageError } from '../../../core/errors';
import { branchNamed, commitNamed, isAncestor } from '../../../git/history';
import { pullRequestIn } from '../change/selection';
import type { ReviewOptions } from '../options';
import { withReturned } from '../second-look/cleared';
import { askedIn, isChangeNamed } from '../second-look/options';
import type { ReviewRun } from '../second-look/plan';
import { openReview, type SavedReview, savedReviews } from './saved-reviews';
import { type Place, placeOf, type Subject } from './subject';

/** Each costs a question to git. */
const MAX_BRANCHES = 20;

/** A clean review counts, since it replaces the findings before it. One that failed with none says nothing. */
const hasOutcome = ({ state: { findings, status } }: ReviewRun): boolean =>
  findings !== undefined && status !== 'running' && (findings.length > 0 || status === 'ok' || status === 'partial');

const usersReviews = (place: Place): SavedReview[] =>
  savedReviews(place).filter(({ subject }) => subject.of !== 'hook');

function firstOf(reviews: SavedReview[], place: Place, counts = hasOutcome): ReviewRun | undefined {
  for (const saved of reviews) {
    const run = openReview(saved, place);
    if (run && counts(run)) return run;
  }
  return undefined;
}

/** Whether HEAD has grown from what was reviewed. A branch that is no more may only have been renamed. */
async function isCheckedOut({ of, branch, tip, worktree }: Subject, place: Place): Promise<boolean> {
  const git = { directory: place.worktree };
  if (tip && (await isAncestor(git, tip, 'HEAD'))) return true;
  if (of !== 'checkout' || worktree !== place.worktree) return false;
  return branch ? !(await commitNamed(git, branch)) : !tip || !place.branch;
}

/** HEAD has grown from the main branch too, but a later review of that says nothing of the commits since. */
async function isNearer({ tip }: Subject, than: ReviewRun, { worktree }: Place): Promise<boolean> {
  const git = { directory: worktree };
  const other = than.job.subject?.tip;
  if (!tip || !other || tip === other) return false;
  return (await isAncestor(git, other, tip)) && isAncestor(git, tip, 'HEAD');
}

async function currentAmong(reviews: SavedReview[], place: Place): Promise<ReviewRun | undefined> {
  const typedHere = reviews.filter(({ subject }) => subject.worktree === place.worktree);
  const newest = firstOf(typedHere, place);
  const subject = newest?.job.subject;
  if (subject?.of === 'other') return newest;
  const ofBranch = reviews.filter((each) => place.branch !== null && each.subject.branch === place.branch);
  const own = ofBranch[0]?.header.id === newest?.id ? newest : firstOf(ofBranch, place);
  if (own) return own;
  const others = [...new Set([...typedHere, ...reviews])];
  const lineOf = ({ subject }: SavedReview): string => `${subject.branch} ${subject.pr} ${subject.worktree}`;
  let nearest: ReviewRun | undefined;
  for (const line of [...new Set(others.map(lineOf))].slice(0, MAX_BRANCHES)) {
    const run = firstOf(
      others.filter((each) => lineOf(each) === line),
      place,
    );
    const its = run?.job.subject;
    if (its && (await (nearest ? isNearer(its, nearest, place) : isCheckedOut(its, place)))) nearest = run;
  }
  return nearest;
}

/**
 * The user's latest review of what is checked out here. One of a pull request or of another branch counts until the
 * next is typed in this worktree. The hook's reviews never count.
 */
export async function findCurrentReview(place: Place): Promise<ReviewRun | undefined> {
  const run = await currentAmong(usersReviews(place), place);
  return run && withReturned(run);
}

export async function currentReview(place: Place): Promise<ReviewRun> {
  const run = await findCurrentReview(place);
  if (run) return run;
  throw usageError(
    firstOf(usersReviews(place), place)
      ? 'No review is of what is checked out here. The latest was of another branch.'
      : 'This repository has no finished review.',
    'Run `cli-agents review` here first. One with --no-save leaves no findings.',
  );
}

/** The current review, or the latest of the plan, pull request or branch that the options name. */
export async function reviewToContinue(options: ReviewOptions, cwd: string): Promise<ReviewRun | undefined> {
  const place = await placeOf(cwd);
  const { plan } = askedIn(options);
  const isAlike = ({ subject }: SavedReview): boolean => (subject.plan === undefined) === (plan === undefined);
  const reviews = usersReviews(place).filter(
    (each) => !(isChangeNamed(options) || options.uncommitted) || isAlike(each),
  );
  const typedHere = reviews.filter(({ subject }) => subject.worktree === place.worktree);
  const newest = typedHere.find(({ header }) => header.kind === 'review');
  if (newest?.header.status === 'running') return openReview(newest, place);
  const pr = pullRequestIn(options);
  const branch = options.head && (await branchNamed({ directory: place.worktree }, options.head));
  const named = reviews.filter(({ subject }) =>
    plan !== undefined
      ? subject.plan === plan
      : pr === undefined
        ? branch && subject.branch === branch
        : subject.pr === pr,
  );
  // Any other review still lends its options to a fresh one.
  return firstOf(named, place) ?? (await currentAmong(reviews, place)) ?? firstOf(typedHere, place, () => true);
}

/** The newest look at a patch that stems from this run, or that this run holds, if its worktree has the patch. */
export function patchedSince(id: string, place: Place): ReviewRun | undefined {
  const reviews = usersReviews(place);
  const since = reviews.slice(0, reviews.findIndex(({ header }) => header.id === id) + 1);
  const looks = since.filter(({ header }) => header.kind !== 'review' && header.status !== 'running');
  return firstOf(looks, place, (look) => look.id === id || look.job.review.follows === id);
}
