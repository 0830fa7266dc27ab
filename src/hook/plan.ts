// The review of a plan that the host is about to put to the user.
// Limit: a plan is not seen in a Codex session without a transcript, or in a folder that a Gemini extension chooses.
import { sha256 } from '../core/digest';
import { toFailure, usageError } from '../core/errors';
import { noteRequest } from './note-request';
import type { HookOptions } from './options';
import { type HookReply, notReviewed, seeRun, tell } from './reply';
import { MAX_TIMES_SENT_BACK, type Occasion, readRequest, saveRequest } from './request';

/** The same for every plan, so that a dismissal outlasts the host's own file names. */
const PLAN_NAME = 'proposed-plan.md';

async function reviewPlan(occasion: Occasion, options: HookOptions): Promise<HookReply> {
  const { host, event, folder, signal } = occasion;
  const plan = await host.plans.read(event, process.env);
  if (!plan?.trim()) {
    if (!host.plans.tool) return {};
    throw usageError(`${host.name} showed the hook no plan.`, 'If it has one, use `cli-agents review --plan FILE`.');
  }
  if (!readRequest(folder)) await noteRequest(occasion, options);
  const noted = readRequest(folder);
  if (!noted) throw usageError('There is no git repository to check it against.', `Start ${host.name} in one.`);
  const request = { ...noted, plansSentBack: noted.plansSentBack ?? 0 };
  saveRequest(folder, request);
  const digest = sha256(plan.trim().replace(/\r\n/g, '\n'));
  const standing = request.plan?.sent;
  const see = seeRun(standing?.run);
  if (digest === request.plan?.digest)
    return standing ? tell(`The plan has not changed since its review, so the findings stand. ${see}`) : {};
  if (request.plansSentBack >= MAX_TIMES_SENT_BACK)
    return tell(`The plan was sent back twice, which is the limit. This version was not reviewed. ${see}`);
  const { judge } = await import('./judge');
  const { reply, status, sent } = await judge({ plan, name: PLAN_NAME }, request, options, signal);
  if (status)
    saveRequest(folder, { ...request, plansSentBack: request.plansSentBack + (sent ? 1 : 0), plan: { digest, sent } });
  const refusal = reply.reason && host.plans.refusal?.(reply.reason);
  return refusal ? { ...refusal, systemMessage: reply.systemMessage } : reply;
}

/** Never rejects. It never approves a plan either: that is left to the user. */
export const beforeApproval = (occasion: Occasion, options: HookOptions): Promise<HookReply> =>
  reviewPlan(occasion, options).catch((error: unknown) => notReviewed(toFailure(error), 'plan'));
