// Limit: Gemini reports nothing while it reasons, so that counts as idle time.
import type { ErrorCode } from '../../core/errors';
import { sumKnown } from '../../core/format';
import { asNumber, asObject, asString, type JsonObject } from '../../core/json';
import type { Usage } from '../../core/result';
import { oneLine } from '../../core/text';
import { TextBuffer } from '../../core/text-buffer';
import { classify } from '../../transports/classify';
import type { AgentEvent, Decoder } from '../../transports/process/program';
import type { Ending } from '../../transports/transport';
import { cutOff, EarlierMessages, refused } from '../../transports/turn';
import { ToolCalls } from '../shared/tool-detail';
import { type KeptReplies, withoutAbandoned } from './restarts';
import type { Telemetry } from './telemetry';

/** These end the turn early, yet come as warnings before a result that claims success. */
const CUT_SHORT = /loop detected|maximum session turns|execution stopped/i;

const errorCode = (message: string): ErrorCode =>
  /empty response/i.test(message) ? 'empty_answer' : classify(message);

const DENIED = /tool_not_registered|policy_violation|path_not_in_workspace|not in workspace|denied by policy/i;
/** Gemini CLI's own prompt asks for this call, and nothing is lost without it. */
const HOUSEKEEPING_TOOL = 'update_topic';
/** It then runs without the rule, or without the whole file. */
const POLICY_COMPLAINT = /Policy file error in \S*cli-agents-(first|last)\.toml/;
/** The telemetry is written as it exits. */
const FLUSH_MS = 10_000;

export class GeminiDecoder implements Decoder {
  private readonly earlier = new EarlierMessages();
  private readonly toolCalls = new ToolCalls();
  private usage: Usage | undefined;
  /** What was said since the last tool. The result has no text. */
  private readonly answer = new TextBuffer();
  private sessionId: string | undefined;
  private startedAt: string | undefined;
  private problem: string | undefined;
  private lastStatus = '';

  constructor(
    private readonly emit: (event: AgentEvent) => void,
    private readonly wrapsInJson: boolean,
    private readonly keptReplies: KeptReplies,
    private readonly telemetry: Telemetry,
  ) {}

  event(event: JsonObject): boolean {
    if (event.type === 'message') {
      if (event.role !== 'assistant' || typeof event.content !== 'string') return true;
      this.answer.add(event.content);
      this.emit({ type: 'text', text: event.content });
    } else if (event.type === 'tool_use' && typeof event.tool_name === 'string') {
      this.endMessage();
      this.emit({ type: 'tool', ...this.toolCalls.begin(event.tool_id, event.tool_name, event.parameters) });
    } else if (event.type === 'tool_result' && typeof event.tool_id === 'string') {
      this.toolResult(event);
    } else if (event.type === 'init' && typeof event.session_id === 'string') {
      this.sessionId = event.session_id;
      this.startedAt = asString(event.timestamp);
      this.emit({ type: 'session', id: event.session_id, model: asString(event.model) });
    } else if (event.type === 'error' && typeof event.message === 'string') {
      if (event.severity === 'error' || CUT_SHORT.test(event.message)) this.problem = event.message;
      else this.emit({ type: 'warning', message: event.message });
    } else if (event.type === 'result' && typeof event.status === 'string') {
      this.result(event);
    } else return false;
    return true;
  }

  /** Retries, and the status of a failed request, show on stderr alone. */
  stderrLine(line: string): void {
    if (POLICY_COMPLAINT.test(line)) this.emit({ type: 'unguarded', complaint: line });
    const status = /^\s+status: (\d{3})\b/.exec(line)?.[1];
    if (status) this.lastStatus = status;
    if (!/^Attempt \d+ failed/.test(line)) return;
    const message = oneLine(line.replace(/\.? Retrying .*/, ''), 200);
    this.emit({ type: 'retry', message, keyRejected: /status 401\b/.test(line) });
  }

  partial(): string {
    return this.earlier.allWith(this.answer.toString());
  }

  confirm(ending: Ending): Ending {
    const responses = this.telemetry.collect();
    const replies = responses.filter(({ isMain }) => isMain);
    const last = replies.at(-1);
    if (!last) {
      if (this.telemetry.isOn)
        this.emit({ type: 'warning', message: 'gemini did not record why its answer ended, so it may be cut off.' });
      return ending;
    }
    if (this.sessionId) this.emit({ type: 'session', id: this.sessionId, model: last.model });
    if (this.usage) {
      const outputTokens = sumKnown([
        this.usage.outputTokens,
        ...responses.map(({ thinkingTokens }) => thinkingTokens),
      ]);
      this.emit({ type: 'usage', usage: { ...this.usage, outputTokens }, wholeSession: false });
    }
    if (replies.some(({ finishReason }) => finishReason === 'content_filter')) return refused('content_filter');
    return last.finishReason === 'stop' ? ending : cutOff(String(last.finishReason));
  }

  private endMessage(): void {
    this.earlier.add(this.answer.toString());
    this.answer.clear();
  }

  private toolResult({ tool_id: id, error }: JsonObject): void {
    this.endMessage();
    const call = this.toolCalls.end(id);
    const { type, message } = asObject(error);
    if (call && !call.startsWith(HOUSEKEEPING_TOOL) && DENIED.test(`${type} ${message}`))
      this.emit({ type: 'denied', call });
  }

  private result(event: JsonObject): void {
    const stats = asObject(event.stats);
    if (asNumber(stats.input_tokens)) {
      const tokens = {
        inputTokens: asNumber(stats.input_tokens) ?? null,
        outputTokens: asNumber(stats.output_tokens) ?? null,
      };
      this.usage = { ...tokens, costUsd: null };
      this.emit({ type: 'usage', usage: this.usage, wholeSession: false });
    }
    this.emit({
      type: 'finished',
      ending: this.readEnding(event, stats),
      lingerMs: this.telemetry.isOn ? FLUSH_MS : undefined,
    });
  }

  private lastMessage(): string {
    const streamed = this.answer.toString();
    if (this.sessionId === undefined || this.startedAt === undefined) return streamed;
    const answer = withoutAbandoned(streamed, this.keptReplies(this.sessionId, this.startedAt));
    if (answer !== streamed)
      this.emit({ type: 'warning', message: 'gemini broke off and began again. The abandoned start is left out.' });
    return answer;
  }

  private readEnding(result: JsonObject, stats: JsonObject): Ending {
    if (result.status !== 'success' || this.problem !== undefined) {
      const message = asString(asObject(result.error).message) ?? this.problem ?? 'the turn failed';
      const status = message.includes('API Error') && this.lastStatus ? ` (status ${this.lastStatus})` : '';
      return { ok: false, code: errorCode(message + status), message };
    }
    const ending = this.earlier.endWith(this.lastMessage());
    const response = ending.answer;
    if (!response.trim()) {
      const calledNoModel = stats.models !== undefined && Object.keys(asObject(stats.models)).length === 0;
      if (!calledNoModel) return ending;
      return {
        ok: false,
        code: 'too_large',
        message: 'no model was called, as happens when the prompt would overflow its context',
      };
    }
    if (!this.wrapsInJson) return ending;
    return { ok: true, answer: JSON.stringify({ session_id: this.sessionId, response, stats }, null, 2) };
  }
}
