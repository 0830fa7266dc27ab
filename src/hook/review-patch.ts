import { parseChoice } from '../core/choice';
import { parseLimit } from '../core/numbers';
import { SEVERITIES } from '../core/vocabulary';
import { checkOptions } from '../jobs/check-options';
import { loadKind } from '../jobs/kinds';
import { prepareJob } from '../jobs/prepare';
import { type RunResult, runResult } from '../jobs/result';
import { startJob } from '../jobs/start';
import { review } from '../kinds/review';
import {
  blockingFindings,
  type Finding,
  type PlanText,
  prepareUnasked,
  type ReviewJob,
  reviewJobSchema,
  stands,
  type Trees,
} from '../kinds/review/api';
import type { Controls } from '../kinds/shared/options';
import type { Preparation } from '../kinds/shared/preparation';
import type { HookOptions } from './options';

export type Reviewed = Trees | PlanText;

const DEFAULT_LIMIT_MS = 600_000;

export const timeLimitMs = ({ timeout }: HookOptions): number => parseLimit('--timeout', timeout) ?? DEFAULT_LIMIT_MS;

/** Throws a Refusal for whatever `review` would refuse. No model is called. */
export async function prepareReviewOf(reviewed: Reviewed | null, given: HookOptions & Controls): Promise<ReviewJob> {
  const { plans: _plans, withRequest: _withRequest, ...options } = given;
  checkOptions(review, options);
  if (options.failOn !== undefined) parseChoice('--fail-on', options.failOn, SEVERITIES);
  const prepare = (_: unknown, preparation: Preparation<ReviewJob>): Promise<ReviewJob> =>
    prepareUnasked(reviewed, options, preparation);
  return reviewJobSchema.parse(await prepareJob({ ...(await loadKind(review)), prepare }, options, {}, []));
}

export interface Outcome {
  result: RunResult;
  blocking: Finding[];
  /** How many findings stand without reaching the gate. */
  milder: number;
  /** The files that no reviewer was sent, each with the reason. */
  leftOut: string[];
  hasFiles: boolean;
  saved: boolean;
}

/** `words` are the user's messages, already masked. */
export async function reviewPatch(
  reviewed: Reviewed,
  options: HookOptions & Controls,
  words?: string[],
): Promise<Outcome> {
  const job = await prepareReviewOf(reviewed, options);
  if (words?.length) job.review.request = words;
  const { run, saved } = await startJob(await loadKind(review), job, options);
  const result = runResult(review, run);
  const { findings = [], skipped = [], gone = [] } = result;
  const blocking = blockingFindings(job.review, { ...result, findings, skipped, gone });
  const leftOut = [...job.review.unreviewable, ...job.review.skipped].map(({ file, reason }) => `${file} (${reason})`);
  const milder = findings.filter(stands).length - blocking.length;
  return { result, blocking, milder, leftOut, hasFiles: job.review.snapshots.length > 0, saved };
}
