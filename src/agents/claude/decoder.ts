import { asArray, asNumber, asObject, asString, type JsonObject } from '../../core/json';
import type { Access } from '../../core/result';
import { TextBuffer } from '../../core/text-buffer';
import type { AgentEvent, Decoder } from '../../transports/process/program';
import type { Ending } from '../../transports/transport';
import { cutOff, EarlierMessages, refused } from '../../transports/turn';
import { ToolCalls, toolDetail } from '../shared/tool-detail';
import { SandboxedCommands } from './commands';
import { guardComplaint } from './guard';
import { isResult, readFailure, readUsage } from './result';

/** A retry that is announced for later than this would break the promise to report a rejected key quickly. */
const PATIENCE_MS = 3000;

/** After these, Claude Code has the model go on where it stopped. */
const CONTINUED_AFTER = ['max_tokens', 'model_context_window_exceeded'];

export class ClaudeDecoder implements Decoder {
  private readonly earlier = new EarlierMessages();
  private readonly toolCalls = new ToolCalls();
  private readonly commands = new SandboxedCommands();
  private wasRefused = false;
  /** The current message's text: whole blocks, then the deltas of the block in progress. */
  private blocks = '';
  private readonly deltas = new TextBuffer();
  private streamed = false;
  private messageId: unknown;
  /** Earlier messages that were cut at the token limit and are being continued. */
  private continued = '';
  private lastBlock = '';
  /** What the model last offered as structured output, even if Claude Code turned it down. */
  private offered: string | undefined;
  private apiError: unknown;
  private backgroundTasks: number | undefined;

  constructor(
    private readonly emit: (event: AgentEvent) => void,
    private readonly resumed: boolean,
    private readonly access: Access,
    private readonly sandboxesCommands: boolean,
  ) {}

  event(event: JsonObject): boolean {
    // What a sub-agent says is never the answer.
    if (typeof event.parent_tool_use_id === 'string') return true;
    if (event.type === 'stream_event') this.streamEvent(event);
    else if (event.type === 'assistant') this.assistant(event);
    else if (event.type === 'system') this.system(event);
    else if (isResult(event)) this.result(event);
    else if (event.type === 'user') this.toolResults(event);
    else return false;
    return true;
  }

  partial(): string {
    return this.earlier.allWith(this.current());
  }

  private current(): string {
    return this.continued + this.blocks + this.deltas.toString();
  }

  private endMessage(): void {
    this.earlier.add(this.current());
    this.continued = '';
    this.blocks = '';
    this.deltas.clear();
  }

  private stopped(reason: unknown): void {
    this.wasRefused ||= reason === 'refusal';
    if (!CONTINUED_AFTER.some((known) => known === reason)) return;
    this.continued = this.current();
    this.blocks = '';
    this.deltas.clear();
  }

  /** Text that never became a whole block was abandoned for a retry. */
  private startMessage(id: unknown): void {
    if (this.blocks !== '') this.endMessage();
    this.messageId = id;
    this.deltas.clear();
  }

  private streamEvent(wrapper: JsonObject): void {
    const event = asObject(wrapper.event);
    const delta = asObject(event.delta);
    if (delta.type === 'text_delta' && typeof delta.text === 'string') {
      this.streamed = true;
      this.deltas.add(delta.text);
      this.emit({ type: 'text', text: delta.text });
    } else if (event.type === 'message_start') {
      this.startMessage(asObject(event.message).id);
    } else if (delta.stop_reason) {
      this.stopped(delta.stop_reason);
    } else if (wrapper.abandoned_blocks) {
      this.deltas.clear();
    }
  }

  private assistant(event: JsonObject): void {
    if (typeof event.error === 'string') {
      this.apiError = event.error;
      return;
    }
    const message = asObject(event.message);
    for (const block of asArray(message.content).map(asObject)) {
      if (block.type === 'text' && typeof block.text === 'string') {
        if (message.id !== this.messageId) this.startMessage(message.id);
        if (!this.streamed) this.emit({ type: 'text', text: block.text });
        this.deltas.clear();
        this.blocks += block.text;
        this.lastBlock = block.text;
      } else if (block.type === 'tool_use') {
        this.endMessage();
        if (block.name === 'StructuredOutput') this.offer(block.input);
        this.emit({ type: 'tool', ...this.toolCalls.begin(block.id, asString(block.name) ?? 'tool', block.input) });
      }
    }
    this.stopped(message.stop_reason);
  }

  private offer(input: unknown): void {
    this.offered = JSON.stringify(input);
    if (this.offered !== undefined) this.earlier.add(this.offered);
  }

  /** A tool that the guard took away is missing from the result's list of denials. */
  private toolResults(event: JsonObject): void {
    for (const block of asArray(asObject(event.message).content).map(asObject)) {
      const call = this.toolCalls.end(block.tool_use_id);
      if (this.sandboxesCommands && call?.startsWith('Bash ')) this.commands.note(block);
      if (call && block.is_error && asString(block.content)?.includes('No such tool available'))
        this.emit({ type: 'denied', call });
    }
  }

  private system(event: JsonObject): void {
    if (event.subtype === 'init' && typeof event.session_id === 'string') {
      this.emit({ type: 'session', id: event.session_id, model: asString(event.model) });
      const complaint = guardComplaint(event, this.access);
      if (complaint) this.emit({ type: 'unguarded', complaint });
    } else if (event.subtype === 'background_tasks_changed') {
      this.backgroundTasks = asArray(event.tasks).length;
    } else if (event.subtype === 'api_retry') {
      const status = asNumber(event.error_status);
      const named = event.error === 'unknown' ? undefined : asString(event.error);
      const cause = status ? `${named ?? 'error'} (HTTP ${status})` : (named ?? 'no reply from the API');
      const keyRejected = status === 401 || event.error === 'authentication_failed';
      if (keyRejected && (asNumber(event.retry_delay_ms) ?? 0) > PATIENCE_MS) {
        this.emit({ type: 'finished', ending: { ok: false, code: 'auth', message: cause } });
      } else {
        this.emit({ type: 'retry', message: cause, keyRejected });
      }
    }
  }

  private result(event: JsonObject): void {
    this.emit({ type: 'usage', usage: readUsage(event, this.resumed), wholeSession: false });
    for (const { tool_name: name, tool_input: input } of asArray(event.permission_denials).map(asObject)) {
      this.emit({ type: 'denied', call: `${name} ${toolDetail(input)}` });
    }
    const text = asString(event.result) ?? '';
    const ending = this.ending(event, text);
    // Background tasks bring further turns, each with a result. Only the last is the answer.
    const overtaken =
      this.backgroundTasks !== undefined &&
      this.lastBlock !== '' &&
      !text.endsWith(this.lastBlock) &&
      event.structured_output == null;
    if (!ending.ok || !(overtaken || this.backgroundTasks)) this.emit({ type: 'finished', ending });
  }

  private ending(event: JsonObject, text: string): Ending {
    // Whoever gave the schema checks the answer, and may accept or repair this one.
    if (event.subtype === 'error_max_structured_output_retries' && this.offered)
      return this.earlier.endWith(this.offered);
    // Claude Code asks once more after a refusal, and its result then looks like any other.
    if (this.wasRefused || event.stop_reason === 'refusal') return refused('refusal');
    const failure = readFailure(event, this.apiError) ?? this.commands.failure(event.permission_denials);
    if (failure) return failure;
    if (event.structured_output != null) return this.earlier.endWith(JSON.stringify(event.structured_output));
    if (CONTINUED_AFTER.some((reason) => reason === event.stop_reason)) return cutOff(String(event.stop_reason));
    if (text === '')
      return this.continued === '' ? this.earlier.endWith('') : cutOff('nothing followed the token limit');
    // `result` holds only the last block of the last message.
    const earlierBlocks = this.blocks.endsWith(text) ? this.blocks.slice(0, -text.length) : '';
    return this.earlier.endWith(this.continued + earlierBlocks + text);
  }
}
