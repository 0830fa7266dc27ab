import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Job } from '../../../core/job';
import { commonFolder, topFolder } from '../../../git/git';
import { branchNamed, commitNamed } from '../../../git/history';
import type { ReviewSpec } from '../saved';

export type Subject = NonNullable<Job['subject']>;

/** Where the user stands. Outside a repository, the folder is both the repository and the worktree. */
export type Place = Pick<Subject, 'repository' | 'worktree' | 'branch'>;

/** The same for all of a repository's worktrees and folders. Outside a repository it is the directory. */
export async function repositoryOf(cwd: string, signal?: AbortSignal): Promise<string> {
  const common = await commonFolder({ directory: cwd, signal });
  return common ? realpathSync.native(resolve(cwd, common)) : cwd;
}

export async function placeOf(cwd: string, signal?: AbortSignal): Promise<Place> {
  const git = { directory: cwd, signal };
  const [repository, top, branch] = await Promise.all([
    repositoryOf(cwd, signal),
    topFolder(git),
    branchNamed(git, 'HEAD'),
  ]);
  return { repository, worktree: top ?? cwd, branch };
}

type Named = Pick<ReviewSpec, 'asked' | 'origin' | 'pullRequest'>;

export function subjectAt(place: Place, head: string | null, { asked = {}, origin, pullRequest }: Named): Subject {
  const here = { ...place, pr: asked.pr, plan: asked.plan, askedAt: new Date().toISOString() };
  if (asked.pr !== undefined && pullRequest?.head !== head)
    return { ...here, of: 'other', branch: null, tip: pullRequest?.head ?? null };
  if (origin && origin.ref !== 'HEAD' && (origin.branch ? origin.branch !== place.branch : asked.head))
    return { ...here, of: 'other', branch: origin.branch, tip: origin.tip };
  return { ...here, of: 'checkout', branch: place.branch ?? origin?.branch ?? null, tip: head };
}

/** What a review of that change is of, when it is asked for in `cwd` now. */
export async function subjectOf(named: Named, cwd: string, signal?: AbortSignal): Promise<Subject> {
  const [place, head] = await Promise.all([placeOf(cwd, signal), commitNamed({ directory: cwd, signal }, 'HEAD')]);
  return subjectAt(place, head, named);
}
