// A second look at a patch counts as a review of the user's files once they have that patch.
import { createHash } from 'node:crypto';
import * as z from 'zod/mini';
import { jobSchema } from '../../../core/shapes';
import { readContent } from '../../../files/tree-entries';
import { wasApplied } from '../../../runs/applied';
import { readRun } from '../../../runs/reader';
import { type RunHeader, startingState } from '../../../runs/run';
import { type Look, type PatchLook, patchLookSchema } from '../saved';
import type { ReviewRun } from './plan';

const holderSchema = z.object({ secondLook: z.optional(z.nullable(patchLookSchema)) });

export function fileDigest(root: string, path: string): string | null {
  const content = readContent(root, path);
  return content ? createHash('sha256').update(content.bytes).digest('hex') : null;
}

export const asReviewRun = (id: string, { job, state }: Look, startedAt = ''): ReviewRun => ({
  id,
  startedAt,
  job,
  state: { ...startingState(job), ...state },
});

/** By whatever means, or by us and edited since. A patch that was taken back does not count. */
function isApplied(id: string, { job, files, patch }: PatchLook): boolean {
  const standing = files.map((file) => ({ ...file, now: fileDigest(job.review.root, file.path) }));
  if (standing.every(({ now, after }) => now === after)) return true;
  return wasApplied(id, patch) && standing.every(({ now, before, after }) => now !== before || before === after);
}

/** The second look that this run holds, if its patch is applied. */
export function appliedLook({ id, kind, status, startedAt }: RunHeader): ReviewRun | undefined {
  if (kind !== 'fix' || status === 'running') return undefined;
  try {
    const { secondLook } = holderSchema.parse(readRun(id, { job: jobSchema, state: holderSchema }).state);
    return secondLook && isApplied(id, secondLook) ? asReviewRun(id, secondLook, startedAt) : undefined;
  } catch {
    // The review before it still stands.
    return undefined;
  }
}
