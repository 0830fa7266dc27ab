// Chat Completions.
import { asArray, asObject, asString, type JsonObject } from '../../core/json';
import { paragraphs } from '../../core/text';
import type { TransportRequest } from '../transport';
import { cutOff, refused } from '../turn';
import type { Exchange } from './api';
import { dataUrl, nativeSchema } from './api';
import { streamFailure, unreadable } from './failures';
import type { StreamedReply } from './streamed-reply';

/** `stop`, and what other servers call it. */
const WHOLE = ['stop', 'eos', 'eos_token', 'end_turn', 'stop_sequence'];

const textOf = (content: unknown): string =>
  asString(content) ??
  asArray(content)
    .map(asObject)
    .map(({ type, text }) => (type === 'text' && asString(text)) || '')
    .join('');

function finish(reason: string, reply: StreamedReply): void {
  if (WHOLE.includes(reason.toLowerCase())) reply.isComplete = true;
  else if (/filter|safety|refusal/i.test(reason)) reply.fail(refused(reason));
  else if (/length|tokens/i.test(reason)) reply.fail(cutOff(reason));
  else reply.fail({ ok: false, code: 'provider_error', message: `it ended with "${reason}" in place of an answer` });
}

export function readChat(
  { choices, usage, model }: JsonObject,
  _name: string | undefined,
  reply: StreamedReply,
): boolean {
  const choice = asObject(asArray(choices)[0]);
  const { content, refusal, ...others } = asObject(choice.delta ?? choice.message);
  const [text, reason] = [textOf(content), asString(choice.finish_reason)];
  reply.model = asString(model) || reply.model;
  reply.count(asObject(usage).prompt_tokens, asObject(usage).completion_tokens, asObject(usage));
  if (content && typeof content !== 'string' && !Array.isArray(content))
    reply.abandon(unreadable(JSON.stringify(choice)));
  reply.text(text);
  if (asString(refusal)) reply.fail(refused('refusal'));
  if (choice.error) reply.abandon(streamFailure(choice.error));
  if (reason) finish(reason, reply);
  return Boolean(
    text || reason || others.reasoning_content || others.reasoning || others.tool_calls || asArray(content).length,
  );
}

export function chatExchange({ agent, instructions, prompt, images = [], schema }: TransportRequest): Exchange {
  const pictures = images.map((image) => ({ type: 'image_url', image_url: { url: dataUrl(image) } }));
  const format = nativeSchema(schema);
  const user = (text: string): JsonObject => ({
    role: 'user',
    content: pictures.length > 0 ? [{ type: 'text', text }, ...pictures] : text,
  });
  return {
    path: 'chat/completions',
    body: {
      model: agent.model,
      messages: [{ role: 'system', content: instructions }, user(prompt)],
      stream: true,
      stream_options: { include_usage: true },
      reasoning_effort: agent.effort ?? undefined,
      response_format: format && { type: 'json_schema', json_schema: format },
    },
    withoutSystemRole: { messages: [user(paragraphs(instructions, prompt))] },
    read: readChat,
  };
}
