import { existsSync } from 'node:fs';
import { redactorFor } from '../../../core/redactor';
import type { ReadContext } from '../../../files/stream';
import type { Run } from '../../../runs/run';
import type { Finding } from '../findings/finding';
import { withIds } from '../findings/identity';
import { Sources } from '../findings/sources';
import type { ReviewJob, ReviewState } from '../saved';
import { markDismissed } from './dismissal';
import { DismissalStore } from './store';

/** A saved review's findings, with what has been dismissed or restored since it ran. */
export async function findingsAsTheyStand(
  { job, state }: Run<ReviewJob, ReviewState>,
  context: ReadContext,
): Promise<Finding[]> {
  const { review } = job;
  const { repository = review.root, baseline, dismissals = [], committedDismissals = [] } = review;
  const own = await new DismissalStore(repository, undefined).list(context);
  // An earlier release did not save which list it read, and a baseline may have been a temporary file.
  const ofTeam =
    baseline && existsSync(baseline)
      ? await new DismissalStore(repository, baseline).list(context)
      : baseline === null
        ? committedDismissals
        : dismissals;
  return markDismissed(withIds(state.findings ?? []), [...own, ...ofTeam], new Sources(review, redactorFor(job)));
}
