import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { nowMs } from '../../core/clock';
import { systemErrorCode, toFailure } from '../../core/errors';
import { formatDuration } from '../../core/format';
import type { JsonObject } from '../../core/json';
import { maskSentKey } from '../../core/redactor';
import { oneLine } from '../../core/text';
import type { StopReason } from '../../process/watch';
import { Watch } from '../../process/watch';
import { OUT_OF_CREDIT } from '../classify';
import type { CallEvent, Ending, Reply, TransportRequest } from '../transport';
import { STOPPED } from '../transport';
import type { Api, Exchange } from './api';
import { endpoint, keyWarnings, readKey } from './endpoint';
import { type Failed, networkFailure, statusFailure } from './failures';
import { readStream } from './read-stream';
import { readBody, sendRequest } from './request';
import { StreamedReply } from './streamed-reply';

const BACKOFF_MS = [500, 1500, 4000];
const MAX_WAIT_MS = 30_000;

/** `Retry-After` is seconds or a date. */
function askedWaitMs({ headers }: IncomingMessage): number | undefined {
  const value = headers['retry-after']?.trim() ?? '';
  const ms = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

/** Undefined if another try is pointless. An agent may have acted before it failed, unless it says that it was busy. */
function backoffMs(status: number, { code, message }: Failed, retries: number, isAgent: boolean): number | undefined {
  if (code === 'too_large' || code === 'auth' || OUT_OF_CREDIT.test(message)) return undefined;
  return status === 429 || status === 503 || (status >= 500 && !isAgent) ? BACKOFF_MS[retries] : undefined;
}

const STOPPED_EARLY: Ending = {
  ok: false,
  code: 'provider_error',
  message: 'the answer was cut off (the stream stopped before its end)',
  hint: "Try again. The server's log may say why.",
};

class ServerCall {
  private readonly reply: StreamedReply;
  private readonly watch: Watch;
  private readonly connection = new AbortController();
  private readonly key: string | undefined;
  private readonly began = nowMs();
  private isAccepted = false;

  constructor(
    private readonly api: Api,
    private readonly exchange: Exchange,
    private readonly request: TransportRequest,
    private readonly onEvent: (event: CallEvent) => void,
  ) {
    this.key = readKey(request.agent);
    this.reply = new StreamedReply(onEvent);
    this.watch = new Watch({ ...request.agent, signal: request.signal });
  }

  async send(): Promise<Reply> {
    const { reply, watch, request } = this;
    if (request.signal?.aborted) watch.stop('cancelled');
    const outcome = await Promise.race([watch.stopped, this.converse()]);
    watch.stop('exited');
    // It also tells the server to stop working.
    this.connection.abort();
    const ending = reply.ending() ?? (typeof outcome === 'string' ? this.stoppedFor(outcome) : outcome);
    const peer = endpoint(request.agent, '').host;
    return {
      ending:
        ending.ok || ending.code === 'cancelled'
          ? ending
          : { ...ending, message: `${peer}: ${maskSentKey(ending.message, this.key)}` },
      partial: reply.partial(),
      sessionId: (this.isAccepted && this.exchange.sessionId) || null,
      model: reply.model,
      usage: reply.usage,
    };
  }

  private stoppedFor(reason: StopReason): Ending {
    const { idleTimeoutMs, timeoutMs } = this.request.agent;
    if (reason === 'cancelled') return STOPPED;
    if (reason !== 'idle')
      return { ok: false, code: 'hard_timeout', message: `it did not finish within ${formatDuration(timeoutMs)}` };
    const message = `it showed no progress for ${formatDuration(idleTimeoutMs)}`;
    return { ok: false, code: 'idle_timeout', message, hint: 'Check the server, or raise --idle-timeout.' };
  }

  /** Resolves to the ending that holds unless the stream has marked one. */
  private async converse(): Promise<Ending> {
    try {
      const response = await this.open(this.exchange.body, 0);
      if ('ok' in response) return response;
      this.isAccepted = true;
      await readStream(response, this.exchange, this.reply, this.watch);
      return STOPPED_EARLY;
    } catch (error) {
      if (!this.isAccepted) return { ok: false, ...networkFailure(error) };
      return systemErrorCode(error) ? STOPPED_EARLY : { ok: false, ...toFailure(error) };
    }
  }

  private async open(body: JsonObject, retries: number): Promise<IncomingMessage | Failed> {
    const {
      exchange,
      key,
      request: { agent },
      connection: { signal },
    } = this;
    const url = endpoint(agent, exchange.path);
    const response = await sendRequest({ url, key, headers: exchange.headers, body: JSON.stringify(body), signal });
    this.watch.heard();
    const status = response.statusCode ?? 0;
    if (status >= 200 && status < 300) return response;
    const failure = statusFailure(agent, status, await readBody(response).catch(() => ''));
    // A strict server refuses the request for usage, which is worth less than the answer.
    if (status < 500 && body.stream_options && failure.message.includes('stream_options'))
      return this.open({ ...body, stream_options: undefined }, retries);
    const backoff = backoffMs(status, failure, retries, this.api.isAgent);
    if (backoff === undefined) return failure;
    const waitMs = askedWaitMs(response) ?? backoff;
    if (waitMs > Math.min(MAX_WAIT_MS, agent.timeoutMs - (nowMs() - this.began)))
      return { ...failure, message: `${failure.message}; it can be tried again in ${formatDuration(waitMs)}` };
    this.onEvent({ type: 'retry', message: oneLine(maskSentKey(failure.message, key), 300) });
    // Our own wait is no silence of the server's.
    const patience = setInterval(() => this.watch.heard(), 20);
    await sleep(waitMs, undefined, { signal }).finally(() => clearInterval(patience));
    return this.open(body, retries + 1);
  }
}

export async function sendToServer(
  api: Api,
  request: TransportRequest,
  onEvent: (event: CallEvent) => void,
): Promise<Reply> {
  const exchange = await api.exchange(request);
  for (const message of [...(exchange.warnings ?? []), ...keyWarnings(request.agent)])
    onEvent({ type: 'warning', message });
  return new ServerCall(api, exchange, request, onEvent).send();
}
