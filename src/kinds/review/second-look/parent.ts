import { Git } from '../../../git/git';
import { branchNamed } from '../change/history';
import type { ReviewOptions } from '../options';
import { savedReviews } from '../saved-reviews';
import type { ReviewRun } from './plan';

/** After a switch of branch, `--continue` goes back to the last review of the branch that is checked out, if it has one. */
export async function reviewToContinue(
  latest: ReviewRun,
  options: ReviewOptions,
  signal: AbortSignal,
  warn: (message: string) => void,
): Promise<ReviewRun> {
  const { cwd, review } = latest.job;
  if (!options.continue || options.head || options.diff || review.origin?.ref !== 'HEAD') return latest;
  const branch = await branchNamed(new Git(cwd, signal), 'HEAD');
  if (!branch || branch === review.origin.branch) return latest;
  for (const run of savedReviews(cwd)) {
    if (run.job.review.origin?.branch !== branch || run.state.status === 'running') continue;
    warn(`The last review was not of this branch, so this goes back to the run ${run.id}, which was.`);
    return run;
  }
  return latest;
}
