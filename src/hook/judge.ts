// One review within the hook's time limit, and the reply that follows from it.
import { count } from '../core/text';
import { resolvePath } from '../files/paths';
import type { HookOptions } from './options';
import { type HookReply, notReviewed, seeRun, someOf, tell, type Work } from './reply';
import type { HostRequest } from './request';
import { type Outcome, type Reviewed, reviewPatch, timeLimitMs } from './review-patch';
import { sendBack } from './send-back';

interface Verdict {
  reply: HookReply;
  /** Absent if the review failed. */
  status?: 'ok' | 'partial';
  sent?: HostRequest['sent'];
}

function account({ result, blocking, milder, leftOut, hasFiles }: Outcome, work: Work): string {
  const omitted = leftOut.length > 0 ? `Not reviewed: ${someOf(leftOut)}.` : '';
  if (!hasFiles && blocking.length + milder === 0) return omitted || `The ${work} has nothing to review.`;
  const name = work === 'plan' ? 'The review of the plan' : 'The review';
  const review = result.status === 'ok' ? name : `${name} is incomplete. It`;
  const verdict = blocking.length > 0 ? `sent back ${count(blocking.length, 'finding')}` : 'found nothing to send back';
  return `${review} ${verdict}${milder > 0 ? `, and has ${count(milder, 'finding')} below the threshold` : ''}. ${omitted}`;
}

export async function judge(
  reviewed: Reviewed,
  request: HostRequest,
  options: HookOptions,
  signal: AbortSignal,
): Promise<Verdict> {
  const work = 'plan' in reviewed ? 'plan' : 'change';
  // Only within one request is a review a second look.
  const earlier = work === 'change' ? request.sent : request.plansSentBack ? request.plan?.sent : undefined;
  const deadline = AbortSignal.timeout(timeLimitMs(options));
  const outcome = await reviewPatch(
    reviewed,
    {
      ...options,
      ...(options.baseline && { baseline: resolvePath(options.baseline, request.root) }),
      ...(earlier?.run && { run: earlier.run }),
      cwd: request.root,
      signal: AbortSignal.any([signal, deadline]),
    },
    options.withRequest ? request.words : undefined,
  ).catch((error: unknown) => {
    if (!deadline.aborted) throw error;
  });
  if (!outcome || (deadline.aborted && outcome.result.status !== 'ok')) {
    const failure = { message: 'The review ran out of time.', hint: 'Install the hook with a longer --timeout.' };
    return { reply: notReviewed(failure, work) };
  }
  const { result, blocking, saved } = outcome;
  const { status } = result;
  const run = (saved && result.id) || undefined;
  if (status !== 'ok' && status !== 'partial')
    return { reply: notReviewed(result.error ?? { message: 'The review failed.', hint: seeRun(run) }, work) };
  const told = tell(`${account(outcome, work)} ${seeRun(run)}`);
  if (blocking.length === 0) return { reply: told, status };
  const { tag, text } = sendBack(blocking, work);
  return { reply: { decision: 'block', reason: text, ...told }, status, sent: { tag, run } };
}
