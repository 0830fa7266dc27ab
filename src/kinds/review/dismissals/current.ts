import { existsSync } from 'node:fs';
import type { ReadContext } from '../../../files/stream';
import type { Run } from '../../../runs/run';
import { redactorFor } from '../../../secrets/redactor';
import type { NumberedFinding } from '../findings/numbers';
import { Sources } from '../findings/sources';
import type { ReviewJob, ReviewSpec, ReviewState } from '../saved';
import { markDismissed } from './dismissal';
import type { Dismissal } from './shape';
import { DismissalStore } from './store';

/** The lists that a review read, as they are now. */
export async function dismissalsNow(review: ReviewSpec, context: ReadContext): Promise<Dismissal[]> {
  const { repository = review.root, baseline, dismissals = [], committedDismissals = [] } = review;
  const own = await new DismissalStore(repository, undefined).list(context);
  if (!baseline) return [...own, ...committedDismissals];
  // A baseline may have been a temporary file.
  return [
    ...own,
    ...(existsSync(baseline) ? await new DismissalStore(repository, baseline).list(context) : dismissals),
  ];
}

/** A saved review's findings in the order of their numbers, with what has been dismissed or restored since it ran. */
export async function findingsAsTheyStand(
  { job, state }: Run<ReviewJob, ReviewState>,
  context: ReadContext,
): Promise<NumberedFinding[]> {
  const findings = (state.findings ?? []).toSorted((a, b) => a.number - b.number);
  const marked = await markDismissed(
    findings,
    await dismissalsNow(job.review, context),
    new Sources(job.review, redactorFor(job)),
  );
  return findings.map((finding, index) => ({ ...finding, dismissed: marked[index]?.dismissed }));
}
