import { listHeaders } from '../../runs/header';
import { readRun } from '../../runs/reader';
import { REVIEW_SHAPES, reviewJobSchema } from './saved';
import { appliedLook } from './second-look/applied';
import type { ReviewRun } from './second-look/plan';

function readReview(id: string): ReviewRun | undefined {
  try {
    const { job, state, ...run } = readRun(id, REVIEW_SHAPES);
    return { ...run, job: reviewJobSchema.parse(job), state };
  } catch {
    // A damaged run hides no other's findings.
    return undefined;
  }
}

/** Newest first, each read only when it is reached. With `cwd`, only those made there. */
export function* savedReviews(cwd?: string): Generator<ReviewRun> {
  for (const header of listHeaders()) {
    const isHere = cwd === undefined || header.cwd === cwd;
    const run = header.kind === 'review' ? isHere && readReview(header.id) : appliedLook(header);
    if (run && (cwd === undefined || run.job.cwd === cwd)) yield run;
  }
}

/** The newest look at an applied patch that stems from this run, or that this run holds. */
export function appliedSince(id: string): ReviewRun | undefined {
  for (const header of listHeaders()) {
    const look = appliedLook(header);
    if (look && (look.id === id || look.job.review.follows === id)) return look;
    if (header.id === id) break;
  }
  return undefined;
}
