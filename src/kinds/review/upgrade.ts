// Fills in what earlier releases did not save, as a run is read. No other code needs to know of them.
import type { RunHeader, RunState } from '../../runs/run';
import { type Subject, subjectAt } from './current/subject';
import type { Finding } from './findings/finding';
import { numbered } from './findings/numbers';
import type { ReviewJob, ReviewState } from './saved';
import { unreadFiles } from './second-look/plan';

type OldState = Partial<Pick<ReviewState, 'unread'> & Pick<RunState, 'calls'>> & { findings?: Finding[] };

/** Whether a run whose header has no subject may hold a review all the same. */
export const hasOldReview = ({ kind }: RunHeader): boolean => kind === 'review' || kind === 'fix';

function oldSubject({ review }: ReviewJob, askedAt: string): Subject {
  const { root, repository = root, origin } = review;
  const branch = origin?.ref === 'HEAD' ? origin.branch : null;
  return { ...subjectAt({ repository, worktree: root, branch }, origin?.tip ?? null, review), askedAt };
}

export function upgradeReview({ job, state, startedAt }: { job: ReviewJob; state: OldState; startedAt: string }): void {
  const { review } = job;
  job.subject ??= oldSubject(job, startedAt);
  // It did not save which list its dismissals came from, so they stay as they were.
  if (review.baseline === undefined) Object.assign(review, { baseline: null, committedDismissals: review.dismissals });
  if (!state.findings) return;
  if (state.findings.some(({ number }) => number === undefined)) state.findings = numbered(state.findings);
  const hasAnswered = (name: string, part: number): boolean =>
    (state.calls ?? []).some(
      ({ seat, step, round, error }) => seat === name && step !== 'verify' && round === part && !error,
    );
  state.unread ??= unreadFiles(job, (name, part) => (hasAnswered(name, part) ? [] : undefined));
}
