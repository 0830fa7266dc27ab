import { toFailure } from '../../core/errors';
import { asArray, asNumber, asObject, asString, isObject, type JsonObject, parseJson } from '../../core/json';
import { TextBuffer } from '../../core/text-buffer';
import { classify } from '../../transports/classify';
import type { AgentEvent, Decoder } from '../../transports/process/program';
import type { Ending } from '../../transports/transport';
import { ANSWER_TOO_LARGE, cutOff, EarlierMessages, MAX_ANSWER_BYTES, refused } from '../../transports/turn';
import { toolDetail } from '../shared/tool-detail';
import { readToolOutcomes } from './rollout';
import { SANDBOX_FAILURE, sandboxRefusal } from './sandbox-check';

const TOOLS = new Map<unknown, (item: JsonObject) => { name: string; detail: string }>([
  [
    'command_execution',
    (item) => ({ name: 'shell', detail: toolDetail(item).replace(/^\S*sh -l?c (['"]?)(.*?)\1?$/, '$2') }),
  ],
  ['file_change', (item) => ({ name: 'edit', detail: toolDetail(asArray(item.changes)[0]) })],
  ['mcp_tool_call', (item) => ({ name: asString(item.tool) ?? 'mcp', detail: toolDetail(item.arguments) })],
  ['collab_tool_call', (item) => ({ name: asString(item.tool) ?? 'agent', detail: '' })],
  ['web_search', (item) => ({ name: 'search', detail: toolDetail(item) })],
]);

/** An API error sometimes arrives as the response's JSON body. */
const unwrap = (message: string): string => asString(asObject(asObject(parseJson(message)).error).message) ?? message;

const DENIED = /read-only file system|operation not permitted|patch rejected|rejected by user approval/i;

/** An organisation's requirements can replace our values, and Codex then goes on with theirs. */
const GUARD_COMPLAINT =
  /`(approval_policy|sandbox_mode|permission_profile|default_permissions|permissions\.cli-agents[\w.-]*)`.*(disallowed|falling back|ignor|invalid|not recognized)/is;

export class CodexDecoder implements Decoder {
  private readonly earlier = new EarlierMessages();
  private readonly startedAt = new Date().toISOString();
  private sessionId: string | undefined;
  /** Set once a reply has ended early. Codex may ask again, and complete the turn as if nothing had happened. */
  private incomplete: Ending | undefined;
  private rawBytes = 0;
  private answer = '';
  /** Codex's own word for the latest message, or `commentary` once a tool has followed one without. */
  private phase: unknown;
  private textIsOpen = false;
  private lastError = '';
  private readonly rawEvents: TextBuffer | undefined;

  constructor(
    private readonly emit: (event: AgentEvent) => void,
    keepsRawEvents: boolean,
    private readonly home: string,
    private readonly isGuarded: boolean,
  ) {
    this.rawEvents = keepsRawEvents ? new TextBuffer() : undefined;
  }

  event(event: JsonObject, line: string): boolean {
    if (typeof event.type !== 'string') return false;
    this.keepRaw(line);
    if (event.type === 'item.started') this.itemStarted(asObject(event.item));
    else if (event.type === 'item.completed') this.itemCompleted(asObject(event.item));
    else if (event.type === 'error') this.error(asString(event.message) ?? '');
    else if (event.type === 'turn.completed') this.turnCompleted(event);
    else if (event.type === 'turn.failed') this.turnFailed(asString(asObject(event.error).message) ?? this.lastError);
    else if (event.type === 'thread.started' && typeof event.thread_id === 'string') {
      this.sessionId = event.thread_id;
      this.emit({ type: 'session', id: event.thread_id });
    } else return event.type === 'turn.started' || event.type === 'item.updated';
    return true;
  }

  partial(): string {
    return this.earlier.allWith(this.answer);
  }

  confirm(ending: Ending): Ending {
    const outcomes = this.sessionId ? readToolOutcomes(this.home, this.sessionId, this.startedAt) : [];
    const commands = outcomes.filter(({ call }) => call.startsWith('shell'));
    const causes = commands.map(({ output, failed }) => failed && SANDBOX_FAILURE.exec(output)?.[0]);
    if (causes[0] && causes.every(Boolean)) return { ok: false, ...toFailure(sandboxRefusal(causes[0])) };
    if (commands.length > 0 && commands.every(({ failed }) => failed))
      this.emit({ type: 'commands-failed', outputs: commands.map(({ output }) => output) });
    for (const { call, output, failed } of outcomes)
      if (failed && DENIED.test(output)) this.emit({ type: 'denied', call });
    return ending;
  }

  private keepRaw(line: string): void {
    if (!this.rawEvents) return;
    this.rawBytes += Buffer.byteLength(line);
    if (this.rawBytes > MAX_ANSWER_BYTES) this.emit({ type: 'finished', ending: ANSWER_TOO_LARGE });
    else this.rawEvents.add(`${line.trim()}\n`);
  }

  private itemStarted(item: JsonObject): void {
    const describe = TOOLS.get(item.type);
    if (!describe) return;
    this.phase ??= 'commentary';
    this.textIsOpen = false;
    this.emit({ type: 'tool', ...describe(item) });
  }

  private itemCompleted(item: JsonObject): void {
    if (item.type === 'error' && typeof item.message === 'string') this.complaint(item.message);
    if (item.type !== 'agent_message' || typeof item.text !== 'string') return;
    this.emit({ type: 'text', text: this.textIsOpen ? `\n\n${item.text}` : item.text });
    this.earlier.add(this.answer);
    this.answer = item.text;
    this.phase = item.phase;
    this.textIsOpen = true;
  }

  private complaint(message: string): void {
    if (this.isGuarded && GUARD_COMPLAINT.test(message)) this.emit({ type: 'unguarded', complaint: message });
    else this.emit({ type: 'warning', message });
  }

  private error(message: string): void {
    this.lastError = message;
    const reason = /Incomplete response returned, reason: (\w+)/.exec(message)?.[1];
    if (reason) this.incomplete = reason === 'content_filter' ? refused(reason) : cutOff(reason);
    if (!message.startsWith('Reconnecting')) return;
    const cause = /\((.*)\)$/s.exec(message)?.[1] ?? message;
    this.emit({ type: 'retry', message: cause, keyRejected: classify(cause) === 'auth' });
  }

  private turnCompleted({ usage }: JsonObject): void {
    // A review reports zeros, which mean unknown.
    if (isObject(usage) && asNumber(usage.input_tokens)) {
      const tokens = {
        inputTokens: asNumber(usage.input_tokens) ?? null,
        outputTokens: asNumber(usage.output_tokens) ?? null,
      };
      this.emit({ type: 'usage', usage: { ...tokens, costUsd: null }, wholeSession: true });
    }
    this.emit({ type: 'finished', ending: this.incomplete ?? this.success() });
  }

  private success(): Ending {
    if (this.phase === 'commentary') {
      this.earlier.add(this.answer);
      this.answer = '';
    }
    const ending = this.earlier.endWith(this.answer);
    return this.rawEvents && ending.answer.trim() ? { ok: true, answer: this.rawEvents.toString() } : ending;
  }

  private turnFailed(message: string): void {
    this.emit({
      type: 'finished',
      ending: this.incomplete ?? { ok: false, code: classify(message), message: unwrap(message) || 'the turn failed' },
    });
  }
}
