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
import type { CallEvent, Ending, Reply, TransportRequest } from '../transport';
import { STOPPED } from '../transport';
import type { Api, Exchange } from './api';
import { cutPromptFailure, cutPromptWarning } from './cut-prompt';
import { endpoint, keyWarnings, profileHeaders, readKeys } from './endpoint';
import { type Failed, networkFailure, statusFailure } from './failures';
import { noteRequest, oneServed } from './own-requests';
import { readStream } from './read-stream';
import { readBody, sendRequest } from './request';
import { askedWaitMs, MAX_WAIT_MS, plainerBody, retryWaitMs } from './retry';
import { StreamedReply } from './streamed-reply';

/** What the call itself sets, such as an effort, beats the profile's field. Null takes a field out. */
function withProfileFields(own: JsonObject, fields: JsonObject = {}): JsonObject {
  const added = Object.entries(fields).map(([name, value]) => [
    name,
    value === null ? undefined : (own[name] ?? value),
  ]);
  return { ...own, ...Object.fromEntries(added) };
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
  private readonly keys: string[];
  private readonly headers: Record<string, string>;
  private readonly began = nowMs();
  private isAccepted = false;
  private endRequest: ((wasServed: boolean) => void) | undefined;

  constructor(
    private readonly api: Api,
    private readonly exchange: Exchange,
    private readonly request: TransportRequest,
    private readonly onEvent: (event: CallEvent) => void,
  ) {
    this.keys = readKeys(request.agent);
    this.headers = { ...profileHeaders(request.agent), ...exchange.headers };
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
    this.endRequest?.(this.isAccepted);
    const ending = this.markedEnding() ?? (typeof outcome === 'string' ? this.stoppedFor(outcome) : outcome);
    const peer = endpoint(request.agent, '').host;
    return {
      ending:
        ending.ok || ending.code === 'cancelled'
          ? ending
          : { ...ending, message: `${peer}: ${this.masked(ending.message)}` },
      partial: reply.partial(),
      sessionId: (this.isAccepted && this.exchange.sessionId) || null,
      model: reply.model,
      usage: reply.usage,
    };
  }

  private masked(message: string): string {
    return this.keys.reduce(maskSentKey, message);
  }

  /** An agent's count is of its own calls to a model, and says nothing about our prompt. */
  private markedEnding(): Ending | undefined {
    const { reply, request } = this;
    const ending = reply.ending();
    if (!ending?.ok || !reply.input || this.api.isAgent || ending.answer.trim() === '') return ending;
    const failure = cutPromptFailure(request, reply.input);
    const message = !failure && cutPromptWarning(request, reply.input);
    if (message) this.onEvent({ type: 'warning', message });
    return failure ?? ending;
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
      const response = await this.open(withProfileFields(this.exchange.body, this.request.agent.body), 0);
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
      headers,
      request: { agent },
      connection: { signal },
    } = this;
    const url = endpoint(agent, exchange.path);
    signal.throwIfAborted();
    this.endRequest = noteRequest(url.origin);
    const response = await sendRequest({ url, headers, body: JSON.stringify(body), signal });
    this.watch.heard();
    const status = response.statusCode ?? 0;
    if (status >= 200 && status < 300) return response;
    this.endRequest(false);
    const served = oneServed(url.origin);
    const failure = statusFailure(agent, status, await readBody(response).catch(() => ''));
    const plainer = (status < 500 || !this.api.isAgent) && plainerBody(body, exchange, failure);
    if (plainer) return this.open(plainer, retries);
    const refusedAt = nowMs();
    const { isAgent } = this.api;
    const isBusy = failure.code === 'rate_limit' && retryWaitMs(response, failure, 0, isAgent) !== undefined;
    // Waiting for our own requests uses up no try.
    const hasRoom = isBusy && (await this.waitFor(served));
    const askedMs = hasRoom ? (askedWaitMs(response) ?? 0) : retryWaitMs(response, failure, retries, isAgent);
    if (askedMs === undefined) return failure;
    const waitMs = Math.max(0, askedMs - (nowMs() - refusedAt));
    if (waitMs > Math.min(MAX_WAIT_MS, agent.timeoutMs - (nowMs() - this.began)))
      return { ...failure, message: `${failure.message}; it can be tried again in ${formatDuration(askedMs)}` };
    signal.throwIfAborted();
    this.onEvent({ type: 'retry', message: oneLine(this.masked(failure.message), 300) });
    await this.waitFor(sleep(waitMs, undefined, { signal }));
    return this.open(body, hasRoom ? retries : retries + 1);
  }

  /** Our own wait is no silence of the server's. */
  private waitFor<Value>(event: Promise<Value>): Promise<Value> {
    const patience = setInterval(() => this.watch.heard(), 20).unref();
    return event.finally(() => clearInterval(patience));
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
