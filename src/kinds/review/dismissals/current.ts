import { existsSync } from 'node:fs';
import { errorMessage } from '../../../core/errors';
import type { ReadContext } from '../../../files/stream';
import type { Run } from '../../../runs/run';
import { redactorFor } from '../../../secrets/redactor';
import type { NumberedFinding } from '../findings/numbers';
import { Sources } from '../findings/sources';
import type { ReviewJob, ReviewSpec, ReviewState } from '../saved';
import { coverFinder, markDismissed } from './dismissal';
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

/** Leaves the findings as the gate saw them. What was paid for is shown even if the dismissals cannot be read. */
export async function withDismissedNow(
  run: Run<ReviewJob, ReviewState>,
  context: ReadContext,
): Promise<Run<ReviewJob, ReviewState>> {
  const { findings = [] } = run.state;
  if (findings.length === 0) return run;
  const redactor = redactorFor(run.job);
  const dismissedNow: NonNullable<ReviewState['dismissedNow']> = [];
  try {
    const covering = coverFinder(await dismissalsNow(run.job.review, context), new Sources(run.job.review, redactor));
    for (const finding of findings) {
      const dismissal = (await covering(finding)).at(-1);
      if (dismissal) dismissedNow.push({ number: finding.number, reason: redactor.content(dismissal.reason) });
    }
  } catch (error) {
    context.warn(`Later dismissals are not shown. ${errorMessage(error)}`);
    return run;
  }
  const isNews = dismissedNow.length > 0 || findings.some(({ dismissed }) => dismissed);
  return isNews ? { ...run, state: { ...run.state, dismissedNow } } : run;
}
