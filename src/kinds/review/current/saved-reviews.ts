// The saved reviews of one repository. Another kind of run may hold one, as a look at its patch.

import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import * as z from 'zod/mini';
import { jobSchema, subjectSchema } from '../../../core/shapes';
import { isAtOrInside } from '../../../files/folders';
import { runsByRepository } from '../../../runs/by-repository';
import { readHeader } from '../../../runs/header';
import { readRun } from '../../../runs/reader';
import { type RunHeader, startingState } from '../../../runs/run';
import { withNumbers } from '../findings/numbers';
import { type Look, type Premise, patchLookSchema, reviewJobSchema } from '../saved';
import type { ReviewRun } from '../second-look/plan';
import { REVIEW_SHAPES } from '../shapes';
import { hasOldReview, upgradeReview } from '../upgrade';
import { holdsIn } from './premise';
import type { Place, Subject } from './subject';

export interface SavedReview {
  header: RunHeader;
  subject: Subject;
}

const holderSchema = z.object({ secondLook: z.optional(z.nullable(patchLookSchema)) });

export const asReviewRun = (id: string, { job, state }: Look, startedAt = ''): ReviewRun => ({
  id,
  startedAt,
  job,
  state: { ...startingState(job), ...state, findings: withNumbers(state.findings) },
});

function readReview({ id, kind, startedAt }: RunHeader): { run: ReviewRun; premises: Premise[] } | undefined {
  if (kind === 'review') {
    const { job, ...run } = readRun(id, REVIEW_SHAPES);
    return { run: { ...run, job: reviewJobSchema.parse(job) }, premises: [] };
  }
  const { secondLook } = holderSchema.parse(readRun(id, { job: jobSchema, state: holderSchema }).state);
  if (!secondLook) return undefined;
  upgradeReview({ ...secondLook, startedAt });
  return { run: asReviewRun(id, secondLook, startedAt), premises: secondLook.files };
}

/** Only a run of an earlier release has to be opened for this. */
const subjectIn = (header: RunHeader): Subject | undefined =>
  subjectSchema.safeParse(header.subject).data ??
  (hasOldReview(header) ? readReview(header)?.run.job.subject : undefined);

/** Newest first. */
export function savedReviews({ repository, worktree }: Place): SavedReview[] {
  const isOurs = (key: string): boolean =>
    key === repository || key === worktree || (key !== '' && repository === worktree && isAtOrInside(key, worktree));
  const all = runsByRepository((id) => subjectIn(readHeader(id))?.repository ?? '');
  return [...all]
    .flatMap(([key, ids]) => (isOurs(key) ? ids : []))
    .flatMap((id) => {
      try {
        const header = readHeader(id);
        const subject = subjectIn(header);
        return subject ? { header, subject } : [];
      } catch {
        return [];
      }
    })
    .sort((a, b) => b.subject.askedAt.localeCompare(a.subject.askedAt));
}

/** A review from another worktree goes on in this one. */
function movedTo({ worktree, repository }: Place, run: ReviewRun): ReviewRun {
  const { cwd, review } = run.job;
  if (review.root === worktree || repository === worktree) return run;
  const same = join(worktree, relative(review.root, cwd));
  return {
    ...run,
    job: { ...run.job, cwd: existsSync(same) ? same : worktree, review: { ...review, root: worktree } },
  };
}

/** Undefined if it is damaged, or is a look at a patch that this worktree does not have. */
export function openReview({ header }: SavedReview, place: Place): ReviewRun | undefined {
  try {
    const saved = readReview(header);
    return saved?.premises.every((each) => holdsIn(place.worktree, each)) ? movedTo(place, saved.run) : undefined;
  } catch {
    return undefined;
  }
}
