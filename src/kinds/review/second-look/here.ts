import type { ReadContext } from '../../../files/stream';
import type { Git } from '../../../git/git';
import { isAncestor } from '../../../git/history';
import { withFetchedCommits } from '../change/pull-request';
import { parseSelection } from '../change/selection';
import { subjectOf } from '../current/subject';
import { dismissalsNow } from '../dismissals/current';
import type { Look } from '../saved';
import { askedIn, repeatedOptions } from './options';
import { type ReviewRun, takeOver } from './plan';
import { continuedRange } from './range';

/** What a later look needs of a review, without its change. It is about the working tree from then on. */
export async function keptForLook(run: ReviewRun, git: Git, context: ReadContext): Promise<Look> {
  const { job, state } = run;
  const snapshots = job.review.snapshots.map(({ path, fingerprint }) => ({
    path,
    fingerprint,
    whole: false,
    stretches: [],
  }));
  const dismissals = await dismissalsNow(job.review, context);
  const review = {
    ...job.review,
    version: { kind: 'working-tree' as const },
    parts: [],
    snapshots,
    dismissals,
    earlier: undefined,
  };
  const { findings = [], outside, cleared } = state;
  const { unread = [] } = takeOver(run, new Map());
  return {
    job: { ...job, review, subject: await subjectOf({}, git.directory, git.signal), output: null, warnings: [] },
    state: { status: 'ok', answer: null, error: null, findings, outside, cleared, unread, skipped: [], gone: [] },
  };
}

/** The review as `review -c --uncommitted` would go on with it. Null if its change is not what is checked out. */
export async function continuedHere(run: ReviewRun, git: Git): Promise<ReviewRun | null> {
  const review = await withFetchedCommits(git, run.job.review);
  const { origin } = review;
  if (origin?.tip && origin.ref !== 'HEAD' && !(await isAncestor(git, origin.tip, 'HEAD'))) return null;
  const options = repeatedOptions({ uncommitted: true }, review);
  const parent = { ...run, job: { ...run.job, review } };
  const selection = parseSelection(options, true);
  if (selection.kind === 'diff' || selection.kind === 'pr') return null;
  const continued = await continuedRange(git, parent, selection, () => {});
  if (!continued) return null;
  // A patch changes only the working tree, so the index must still answer for itself.
  const asked = review.asked?.staged ? review.asked : { ...askedIn(options), verify: review.asked?.verify };
  const here = { ...review, asked, origin: continued.origin, description: continued.range.description };
  return { ...run, job: { ...run.job, review: here } };
}
