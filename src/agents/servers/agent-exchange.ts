import { randomUUID } from 'node:crypto';
import type { Exchange } from '../../transports/http/api';
import { chatExchange } from '../../transports/http/chat';
import type { TransportRequest } from '../../transports/transport';

/** The server keeps the history of a session, but not its system message. Without an id, two runs could share one. */
export function agentExchange(
  request: TransportRequest,
  model: string,
): Exchange & { sessionId: string; warnings: string[] } {
  const { agent, prompt, sessionId } = request;
  return {
    ...chatExchange({
      ...request,
      agent: { ...agent, model, effort: null },
      schema: null,
      // Their chats take a message that starts like this as a command.
      prompt: /^\s*[/!]/.test(prompt) ? `The request:\n\n${prompt}` : prompt,
    }),
    // Its model's refusal may come after the agent has acted.
    withoutSystemRole: undefined,
    sessionId: sessionId ?? `cli-agents-${randomUUID()}`,
    warnings: agent.effort
      ? [`The reasoning effort of ${agent.profile} is set on its server, so ours is ignored.`]
      : [],
  };
}
