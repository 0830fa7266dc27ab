import type { IncomingMessage } from 'node:http';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { isObject, parseJson } from '../../core/json';
import type { Watch } from '../../process/watch';
import { ANSWER_TOO_LARGE, MAX_ANSWER_BYTES } from '../turn';
import type { Exchange } from './api';
import { streamFailure, unreadable } from './failures';
import { textOf } from './request';
import type { StreamedReply } from './streamed-reply';

/** How long the usage may take to follow the end of the answer. */
const LINGER_MS = 2000;

/** A keep-alive or a tool's progress is no part of the answer, whatever its data. */
const mayHoldWords = (name: string | undefined, data: string): boolean =>
  name === undefined ||
  name === 'message' ||
  name.startsWith('response.') ||
  (data.includes('{') && !name.includes('tool'));

export async function readStream(
  response: IncomingMessage,
  exchange: Exchange,
  reply: StreamedReply,
  watch: Watch,
): Promise<void> {
  let hasEvents = false;
  /** All that came before the first event, and afterwards only its length. */
  let unread = '';
  let sinceEvent = 0;
  /** A line of JSON that has lost its `data:`. */
  let stray: string | undefined;
  const onEvent = ({ data, event: name }: EventSourceMessage): void => {
    hasEvents = true;
    sinceEvent = 0;
    const value = parseJson(data);
    if (reply.isClosed || data.trim() === '') return;
    if (stray !== undefined && !reply.isComplete) reply.abandon(unreadable(stray));
    else if (data.trim() === '[DONE]') reply.isClosed = true;
    else if (name === 'error' || (isObject(value) && value.error && !name?.includes('tool')))
      reply.abandon(streamFailure(value ?? data));
    else if (isObject(value)) {
      if (exchange.read(value, name, reply)) watch.heard();
    } else if (mayHoldWords(name, data)) reply.abandon(unreadable(data));
    if (reply.isComplete || reply.failure) watch.done(LINGER_MS);
  };
  const parser = createParser({
    onEvent,
    onError: ({ line }) => {
      if (line?.includes('"')) stray ??= line;
    },
  });
  for await (const piece of textOf(response)) {
    sinceEvent += piece.length;
    parser.feed(piece);
    unread = hasEvents ? '' : unread + piece;
    if (sinceEvent > 2 * MAX_ANSWER_BYTES) reply.abandon(ANSWER_TOO_LARGE);
    if (reply.isClosed) return;
  }
  // The last event may lack its blank line. Half of one is a stream that stopped, and no fault of form.
  const { failure } = reply;
  parser.feed('\n\n');
  if (!failure && reply.failure && !reply.failure.ok && reply.failure.code === 'invalid_output')
    reply.failure = undefined;
  if (hasEvents || /^\s*(:|$)/.test(unread)) return;
  // A server that does not stream sends one object.
  stray = undefined;
  onEvent({ data: unread });
  if (!reply.isComplete && !reply.hasText) reply.fail(unreadable(unread));
}
