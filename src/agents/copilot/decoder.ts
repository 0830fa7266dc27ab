import type { ErrorCode } from '../../core/errors';
import { sumKnown } from '../../core/format';
import { asObject, asString, type JsonObject } from '../../core/json';
import { oneLine } from '../../core/text';
import { TextBuffer } from '../../core/text-buffer';
import { classify } from '../../transports/classify';
import type { AgentEvent, Decoder } from '../../transports/process/program';
import type { Ending } from '../../transports/transport';
import { cutOff, EarlierMessages, refused } from '../../transports/turn';
import { ToolCalls } from '../shared/tool-detail';
import type { ModelCall } from './telemetry';

const OWN_EVENT = /^(session|user|assistant|model|tool)\./;
const DENIED = /^Tool '.*' does not exist|^Permission /;
const ERROR_TYPES: Record<string, ErrorCode> = {
  authentication: 'auth',
  quota: 'rate_limit',
  rate_limit: 'rate_limit',
};
const WHOLE = ['stop', 'end_turn', 'tool_calls'];
/** The telemetry is written as it exits. */
const FLUSH_MS = 10_000;

export class CopilotDecoder implements Decoder {
  private readonly earlier = new EarlierMessages();
  private readonly toolCalls = new ToolCalls();
  /** At the token limit it asks the model to go on, and then reports only the last reply as the message. */
  private continued = '';
  private readonly reply = new TextBuffer();
  /** The start of a reply whose request failed. */
  private abandoned = '';
  private model: string | undefined;
  private failure: Ending | undefined;

  constructor(
    private readonly emit: (event: AgentEvent) => void,
    private readonly modelCalls: () => ModelCall[],
  ) {}

  event(event: JsonObject): boolean {
    const type = asString(event.type) ?? '';
    if (type === 'result') this.result(event);
    else if (!OWN_EVENT.test(type)) return false;
    // A sub-agent's words are not the answer.
    else if (!event.agentId && !asObject(event.data).parentToolCallId) this.step(type, asObject(event.data));
    return true;
  }

  partial(): string {
    return this.earlier.allWith(this.continued + (this.reply.toString() || this.abandoned));
  }

  confirm(ending: Ending): Ending {
    const reasons = this.reportUsage().map(({ finishReason }) => finishReason);
    const last = reasons.at(-1);
    if (!last) {
      this.emit({ type: 'warning', message: 'copilot did not record why its answer ended, so it may be cut off.' });
      return ending;
    }
    if (last === 'content_filter' || last === 'refusal') return refused(last);
    if (!WHOLE.includes(last)) return cutOff(last);
    const neverWentOn = this.continued !== '' && this.reply.toString().trim() === '' && reasons.includes('length');
    return neverWentOn ? cutOff('length') : ending;
  }

  private step(type: string, data: JsonObject): void {
    if (type === 'model.call_start') {
      this.model = asString(data.model) ?? this.model;
      this.continued += this.takeReply();
    } else if (type === 'assistant.message_delta' && typeof data.deltaContent === 'string') {
      this.reply.add(data.deltaContent);
      this.emit({ type: 'text', text: data.deltaContent });
    } else if (type === 'assistant.message' && typeof data.content === 'string' && data.content !== '') {
      if (this.takeReply() === '') this.emit({ type: 'text', text: data.content });
      this.reply.add(data.content);
    } else if (type === 'tool.execution_start' && typeof data.toolName === 'string') {
      this.earlier.add(this.continued + this.takeReply());
      this.continued = '';
      this.abandoned = '';
      this.emit({ type: 'tool', ...this.toolCalls.begin(data.toolCallId, data.toolName, data.arguments) });
    } else if (type === 'tool.execution_complete') {
      const call = this.toolCalls.end(data.toolCallId);
      if (call && DENIED.test(asString(asObject(data.error).message) ?? '')) this.emit({ type: 'denied', call });
    } else if (type === 'model.call_failure') {
      this.abandoned = this.takeReply() || this.abandoned;
      const message = oneLine(asString(data.errorMessage) ?? 'the request failed', 200);
      // It gives up on a rejected key by itself, with a better message.
      this.emit({ type: 'retry', message, keyRejected: false });
    } else if (type === 'session.error') {
      const message = asString(data.message) ?? 'the turn failed';
      const code = ERROR_TYPES[String(data.errorType)] ?? classify(`${message} (status ${data.statusCode})`);
      this.failure = { ok: false, code, message };
    } else if (type === 'session.warning' && typeof data.message === 'string') {
      this.emit({ type: 'warning', message: data.message });
    }
  }

  private takeReply(): string {
    const text = this.reply.toString();
    this.reply.clear();
    return text;
  }

  private reportUsage(): ModelCall[] {
    const calls = this.modelCalls();
    const inputTokens = sumKnown(calls.map((call) => call.inputTokens));
    const outputTokens = sumKnown(calls.map((call) => call.outputTokens));
    if (inputTokens)
      this.emit({ type: 'usage', usage: { inputTokens, outputTokens, costUsd: null }, wholeSession: false });
    return calls;
  }

  private result({ sessionId, exitCode }: JsonObject): void {
    if (typeof sessionId === 'string') this.emit({ type: 'session', id: sessionId, model: this.model });
    if (exitCode !== 0) this.failure ??= { ok: false, code: 'provider_error', message: 'the turn failed' };
    if (this.failure) this.reportUsage();
    const ending = this.failure ?? this.earlier.endWith(this.continued + this.reply.toString());
    this.emit({ type: 'finished', ending, lingerMs: FLUSH_MS });
  }
}
