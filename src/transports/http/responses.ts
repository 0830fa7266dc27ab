// The Responses API.
import { asArray, asObject, asString, type JsonObject } from '../../core/json';
import { paragraphs } from '../../core/text';
import type { TransportRequest } from '../transport';
import { cutOff, refused } from '../turn';
import type { Exchange } from './api';
import { dataUrl, nativeSchema } from './api';
import { streamFailure, unreadable } from './failures';
import type { StreamedReply } from './streamed-reply';

const ENDS = /^response\.(completed|incomplete|failed|cancelled)$/;

function finish(response: JsonObject, marked: string | undefined, reply: StreamedReply): void {
  const items = asArray(response.output).map(asObject);
  const messages = items.filter(({ type }) => type === 'message').map(({ content }) => asArray(content).map(asObject));
  const textOf = (parts: JsonObject[]): string =>
    parts.map(({ type, text }) => (type === 'output_text' && asString(text)) || '').join('');
  reply.wholeText(messages.map(textOf).join('\n\n'));
  reply.model = asString(response.model) ?? null;
  reply.count(asObject(response.usage).input_tokens, asObject(response.usage).output_tokens, asObject(response.usage));
  const status = [marked, response.status, ...items.map((item) => item.status === 'incomplete' && item.status)].find(
    (each) => each && each !== 'completed',
  );
  const reason = asString(asObject(response.incomplete_details).reason) ?? asString(status);
  if (response.error) reply.fail(streamFailure(response.error));
  else if (reason) reply.fail(/filter/.test(reason) ? refused(reason) : cutOff(reason));
  else if (messages.flat().some(({ type }) => type === 'refusal')) reply.fail(refused('refusal'));
  else if (items.some(({ type }) => type === 'function_call')) reply.fail(cutOff('it called a tool, and has none'));
  reply.isComplete = true;
  reply.isClosed = true;
}

function reader(): Exchange['read'] {
  let item: unknown;
  return (event, name, reply) => {
    const type = asString(event.type) ?? name ?? '';
    const [, marked] = ENDS.exec(type) ?? [];
    if (type === 'response.output_text.delta') {
      if (reply.hasText && event.output_index !== item) reply.text('\n\n');
      item = event.output_index;
      if (typeof event.delta === 'string') reply.text(event.delta);
      else reply.abandon(unreadable(JSON.stringify(event)));
    } else if (type.startsWith('response.refusal.')) reply.fail(refused('refusal'));
    else if (type === 'error') reply.abandon(streamFailure(event));
    else if (marked) finish(asObject(event.response), marked, reply);
    else if (event.object === 'response' && event.status) finish(event, undefined, reply);
    return type.startsWith('response.') && type !== 'response.in_progress';
  };
}

/** Nothing is stored on the server. Not every server can continue a response, so a follow-up is a replay. */
export function responsesExchange({ agent, instructions, prompt, images = [], schema }: TransportRequest): Exchange {
  const pictures = images.map((image) => ({ type: 'input_image', image_url: dataUrl(image) }));
  const format = nativeSchema(schema);
  const input = (text: string): JsonObject[] => [
    { type: 'message', role: 'user', content: [{ type: 'input_text', text }, ...pictures] },
  ];
  return {
    path: 'responses',
    body: {
      model: agent.model,
      instructions,
      input: input(prompt),
      stream: true,
      store: false,
      reasoning: agent.effort ? { effort: agent.effort } : undefined,
      text: format && { format: { type: 'json_schema', ...format } },
    },
    withoutSystemRole: { instructions: undefined, input: input(paragraphs(instructions, prompt)) },
    read: reader(),
  };
}
