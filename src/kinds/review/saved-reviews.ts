import { listHeaders } from '../../runs/header';
import { readRun } from '../../runs/reader';
import { REVIEW_SHAPES, reviewJobSchema } from './saved';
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
    const run = header.kind === 'review' && (cwd === undefined || header.cwd === cwd) && readReview(header.id);
    if (run) yield run;
  }
}
