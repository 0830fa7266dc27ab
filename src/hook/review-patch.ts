import { parseChoice } from '../core/choice';
import { parseLimit } from '../core/numbers';
import { SEVERITIES } from '../core/vocabulary';
import { checkOptions } from '../jobs/check-options';
import { loadKind } from '../jobs/kinds';
import { prepareJob } from '../jobs/prepare';
import { type RunResult, runResult } from '../jobs/result';
import { startJob } from '../jobs/start';
import { review } from '../kinds/review';
import type { Finding } from '../kinds/review/findings/finding';
import { blockingFindings } from '../kinds/review/gate';
import { type ReviewJob, reviewJobSchema } from '../kinds/review/saved';
import type { Controls } from '../kinds/shared/options';
import type { StdinReader } from '../kinds/shared/preparation';
import type { HookOptions } from './options';

const DEFAULT_LIMIT_MS = 600_000;

export const timeLimitMs = ({ timeout }: HookOptions): number => parseLimit('--timeout', timeout) ?? DEFAULT_LIMIT_MS;

/** Throws a Refusal for whatever `review --diff -` would refuse. No model is called. */
export async function prepareReviewOf(
  patch: Buffer,
  given: HookOptions & Controls,
  diffBase?: string,
): Promise<ReviewJob> {
  const options = { ...given, diff: '-' };
  checkOptions(review, options);
  if (given.failOn !== undefined) parseChoice('--fail-on', given.failOn, SEVERITIES);
  const readStdin: StdinReader = async (need, _maxBytes, { consume }) => {
    if (need !== 'named') return null;
    consume?.(patch);
    return patch;
  };
  const job = reviewJobSchema.parse(await prepareJob(await loadKind(review), options, { readStdin, diffBase }, []));
  // Without a gate, the hook would pay for a review and send nothing back.
  return { ...job, review: { ...job.review, failOn: job.review.failOn ?? 'high' } };
}

export async function reviewPatch(
  patch: Buffer,
  options: HookOptions & Controls,
  diffBase: string | undefined,
): Promise<{ result: RunResult; blocking: Finding[]; saved: boolean }> {
  const job = await prepareReviewOf(patch, options, diffBase);
  const { run, saved } = await startJob(await loadKind(review), job, options);
  const result = runResult(review, run);
  const { findings = [], skipped = [], gone = [] } = result;
  const blocking = blockingFindings(job.review, { ...result, findings, skipped, gone });
  return { result, blocking, saved };
}
