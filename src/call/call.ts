import { existsSync } from 'node:fs';
import { findManifest } from '../agents';
import { nowMs } from '../core/clock';
import { type Failure, Refusal, toFailure, usageError } from '../core/errors';
import type { CallOrder, RecordedCall } from '../core/job';
import type { Access, CallLabel, CallStatus, Usage } from '../core/result';
import { redactorFor } from '../secrets/redactor';
import type { CallEvent, Reply } from '../transports/transport';
import { CANCELLED, type Judgement, judge } from './judge';
import { maskedEvents } from './masked-events';
import { SHORTEN_HINT, sizeProblem } from './prompt-size';
import { type CallRequest, isSandboxed, toTransportRequest } from './request';
import { eventWithUserPaths, withUserPaths } from './user-paths';

const UNKNOWN_USAGE: Usage = { inputTokens: null, outputTokens: null, costUsd: null };

function callStatus(error: Failure | null): CallStatus {
  if (!error) return 'ok';
  if (error.code === 'cancelled') return 'cancelled';
  return error.code === 'idle_timeout' || error.code === 'hard_timeout' ? 'timeout' : 'failed';
}

function requireDirectory(cwd: string): void {
  if (existsSync(cwd)) return;
  throw usageError(`The working directory ${cwd} no longer exists.`, 'Restore it, or start again in another.');
}

async function sendAndJudge(
  request: CallRequest,
  onEvent: (event: CallEvent) => void,
): Promise<Judgement & { reply?: Reply }> {
  const { agent } = request;
  let reply: Reply | undefined;
  try {
    const tooLarge = sizeProblem(agent, request.prompt, request);
    if (tooLarge) throw new Refusal('too_large', tooLarge, SHORTEN_HINT);
    requireDirectory(request.cwd);
    reply = await findManifest(agent).transport.send(toTransportRequest(request), onEvent);
    const { ending } = reply;
    // An agent whose directory has gone could look at nothing, whatever it says.
    reply.partial ||= ending.ok ? ending.answer : '';
    if (ending.ok || ending.code !== 'cancelled') requireDirectory(request.cwd);
    const composed = ending.ok && ending.messages && request.compose?.(ending.messages);
    return { ...judge(agent, composed ? { ok: true, answer: composed } : ending), reply };
  } catch (error) {
    return { answer: null, error: request.signal?.aborted ? CANCELLED : toFailure(error), reply };
  }
}

function callUsage({ session }: CallRequest, reported: Reply['usage']): Pick<RecordedCall, 'usage' | 'sessionUsage'> {
  if (!reported?.wholeSession) return { usage: reported?.usage ?? UNKNOWN_USAGE, sessionUsage: null };
  const total = reported.usage;
  const since = (field: keyof Usage): number | null => {
    const [now, before] = [total[field], session ? (session.spent?.[field] ?? null) : 0];
    return now === null || before === null || now < before ? null : now - before;
  };
  const usage = { inputTokens: since('inputTokens'), outputTokens: since('outputTokens'), costUsd: since('costUsd') };
  return { usage, sessionUsage: total };
}

/** One call of one agent. Never rejects, and leaves nothing behind. */
export async function callAgent(
  label: CallLabel,
  request: CallRequest,
  onEvent: (event: CallEvent) => void,
): Promise<RecordedCall> {
  const began = nowMs();
  const { agent, copy } = request;
  const redactor = redactorFor(request);
  const events = maskedEvents(redactor, copy ? (event) => onEvent(eventWithUserPaths(event, copy)) : onEvent);
  const { answer, error, reply } = await sendAndJudge(request, events.push);
  events.flush();
  const text = withUserPaths(answer ?? reply?.partial.toWellFormed() ?? '', copy);
  const masked = redactor.namesIn(text);
  return {
    ...label,
    profile: agent.profile,
    provider: agent.provider,
    model: agent.model ?? reply?.model ?? null,
    access: request.access,
    sandboxed: isSandboxed(agent, request),
    status: callStatus(error),
    text: request.masksKeys ? redactor.content(text) : redactor.text(text),
    ...(masked.length > 0 && { masked }),
    error: redactor.shortened(error && { ...error, message: withUserPaths(error.message, copy) }),
    ...(copy && { inCopy: true }),
    sessionId: (findManifest(agent).abilities(agent).sessions && reply?.sessionId) || null,
    durationMs: Math.round(nowMs() - began),
    ...callUsage(request, reply?.usage),
  };
}

/** Stands for a call that never started. It is not saved. */
export const unmadeCall = ({ seat, step, round }: CallOrder, access: Access, error: Failure): RecordedCall => ({
  seat: seat.name,
  step,
  round,
  profile: seat.agent.profile,
  provider: seat.agent.provider,
  model: null,
  access,
  sandboxed: false,
  status: 'failed',
  text: '',
  error,
  sessionId: null,
  durationMs: 0,
  usage: UNKNOWN_USAGE,
  sessionUsage: null,
});
