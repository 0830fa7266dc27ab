import { findManifest } from '../agents';
import type { Agent } from '../core/agent';
import type { ErrorCode, Failure } from '../core/errors';
import { oneLine, withoutControls } from '../core/text';
import { isOutOfCredit } from '../transports/limits';
import type { Ending } from '../transports/transport';
import { ANSWER_TOO_LARGE, MAX_ANSWER_BYTES } from '../transports/turn';
import { SHORTEN_HINT } from './prompt-size';

export type Judgement = { answer: string; error: null } | { answer: null; error: Failure };

const MAX_MESSAGE_LENGTH = 1200;

const HINTS: Partial<Record<ErrorCode, string>> = {
  rate_limit: "Wait for the limit to reset, check the account's plan or credit, or choose another agent.",
  too_large: SHORTEN_HINT,
  session_not_found: 'Check the id and the directory, or ask afresh, without --session or --continue.',
  unsupported_version: 'Update the executable; `cli-agents doctor` shows the versions that were tested.',
  idle_timeout: 'Run it once by hand to see whether it waits for input, or raise --idle-timeout.',
  hard_timeout: 'Raise --timeout, or ask for less.',
  empty_answer: 'Try again, or reword the request.',
  invalid_output: 'Check with `cli-agents doctor` that this is the right executable, in a tested version.',
  cancelled: 'Run it again.',
};

export const CANCELLED: Failure = { code: 'cancelled', message: 'The call was stopped.', hint: 'Run it again.' };

function usualHint(agent: Agent, code: ErrorCode, message: string): string {
  if (code === 'rate_limit' && isOutOfCredit(message)) {
    return "Add credit or raise the account's spending cap, or choose another agent. Waiting will not help.";
  }
  if (code === 'auth') return findManifest(agent).signInHint;
  return HINTS[code] ?? 'Try again, or check the agent with `cli-agents doctor`.';
}

function failure(agent: Agent, code: ErrorCode, message: string, hint = usualHint(agent, code, message)): Judgement {
  return {
    answer: null,
    error: { code, message: oneLine(withoutControls(message), MAX_MESSAGE_LENGTH), hint },
  };
}

/** Success needs a successful ending, and an answer that is not empty. */
export function judge(agent: Agent, ending: Ending): Judgement {
  if (!ending.ok) return failure(agent, ending.code, ending.message, ending.hint);
  if (Buffer.byteLength(ending.answer) > MAX_ANSWER_BYTES) return judge(agent, ANSWER_TOO_LARGE);
  if (ending.answer.trim() !== '') return { answer: ending.answer.toWellFormed(), error: null };
  const name = findManifest(agent).transport.peerName(agent);
  return failure(agent, 'empty_answer', `${name} finished with an empty answer.`);
}
