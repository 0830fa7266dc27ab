import type { Failure } from '../core/errors';
import { oneLine, withoutControls } from '../core/text';

const MAX_NAMED = 3;

export type Work = 'change' | 'plan';

/** All three hosts read these fields. `reason` goes to the model, and `systemMessage` to the user. */
export interface HookReply {
  decision?: 'block';
  reason?: string;
  systemMessage?: string;
}

export const tell = (text: string): HookReply => ({
  systemMessage: `cli-agents: ${oneLine(withoutControls(text), 1000)}`,
});

export const notReviewed = ({ message, hint }: Pick<Failure, 'message' | 'hint'>, work: Work = 'change'): HookReply =>
  tell(`The ${work} was not reviewed. ${message} ${hint ?? ''}`);

export function alsoTelling(reply: HookReply, { systemMessage }: HookReply): HookReply {
  if (!systemMessage) return reply;
  return { ...reply, systemMessage: [reply.systemMessage, systemMessage].filter(Boolean).join('\n') };
}

export const seeRun = (id: string | null | undefined): string => (id ? `See \`cli-agents runs show ${id}\`.` : '');

export const someOf = (names: string[]): string =>
  names.slice(0, MAX_NAMED).join(', ') + (names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '');
