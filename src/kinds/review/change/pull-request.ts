// What a clone already holds of a pull request. Nothing is fetched.
import type { Git } from '../../../git/git';
import { commitNamed, commonAncestor, isAncestor } from '../../../git/history';
import type { ReviewSpec } from '../saved';
import type { PullRequest } from './gh';

export interface InClone {
  head?: string;
  /** Where its commits begin, if that is certain. */
  from?: string;
  /** A commit of its base that does not hold the change, to read the team's rules from. */
  rulesAt?: string;
}

const BRANCH_PLACES = ['refs/remotes/upstream', 'refs/remotes/origin', 'refs/heads'];

export async function findInClone(git: Git, request: Partial<PullRequest>): Promise<InClone> {
  const held = async (ref?: string): Promise<string | undefined> => (ref && (await commitNamed(git, ref))) || undefined;
  const [head, base] = await Promise.all([held(request.head), held(request.base)]);
  const from = head && base && (await commonAncestor(git, base, head));
  if (from && from !== head) return { head, from };
  const places = [...(request.remote ? [`refs/remotes/${request.remote}`] : []), ...BRANCH_PLACES];
  // A branch here may be behind GitHub's, so it cannot tell where the change begins.
  const branches = request.baseBranch ? places.map((place) => `${place}/${request.baseBranch}`) : [];
  for (const ref of [base, ...branches]) {
    const rulesAt = await held(ref);
    if (rulesAt && !(head && (await isAncestor(git, head, rulesAt)))) return { head, rulesAt };
  }
  return { head };
}

/** A pull request that was read as a diff, placed in the history if its commits have been fetched since. */
export async function withFetchedCommits(git: Git, review: ReviewSpec): Promise<ReviewSpec> {
  if (review.origin || !review.pullRequest) return review;
  const { head, from, rulesAt } = await findInClone(git, review.pullRequest);
  const start = from ?? (head && rulesAt && (await commonAncestor(git, rulesAt, head)));
  if (!head || !start) return review;
  return {
    ...review,
    version: { kind: 'commit', id: head },
    origin: { from: start, tip: head, ref: null, branch: null, base: start },
  };
}
