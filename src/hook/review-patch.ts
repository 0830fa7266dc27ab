import type { Job } from '../core/job';
import { parseLimit } from '../core/numbers';
import { checkOptions } from '../jobs/check-options';
import { loadKind } from '../jobs/kinds';
import { prepareJob } from '../jobs/prepare';
import { type RunResult, runResult } from '../jobs/result';
import { startJob } from '../jobs/start';
import { review } from '../kinds/review';
import type { Finding } from '../kinds/review/findings/finding';
import { blockingFindings } from '../kinds/review/gate';
import { reviewJobSchema } from '../kinds/review/saved';
import type { Controls } from '../kinds/shared/options';
import type { StdinReader } from '../kinds/shared/preparation';
import type { HookOptions } from './options';

const DEFAULT_LIMIT_MS = 600_000;

export const timeLimitMs = ({ timeout }: HookOptions): number => parseLimit('--timeout', timeout) ?? DEFAULT_LIMIT_MS;

/** Throws a Refusal for whatever `review --diff -` would refuse. No model is called. */
export async function prepareReviewOf(patch: Buffer, given: HookOptions & Controls): Promise<Job> {
  const options = { failOn: 'high', ...given, diff: '-' };
  checkOptions(review, options);
  const readStdin: StdinReader = async (need, _maxBytes, { consume }) => {
    if (need !== 'named') return null;
    consume?.(patch);
    return patch;
  };
  return prepareJob(await loadKind(review), options, { readStdin }, []);
}

export async function reviewPatch(
  patch: Buffer,
  options: HookOptions & Controls,
): Promise<{ result: RunResult; blocking: Finding[]; saved: boolean }> {
  const job = await prepareReviewOf(patch, options);
  const { run, saved } = await startJob(await loadKind(review), job, options);
  const result = runResult(review, run);
  const { findings = [], skipped = [], gone = [] } = result;
  const blocking = blockingFindings(reviewJobSchema.parse(job).review, { ...result, findings, skipped, gone });
  return { result, blocking, saved };
}
