import { asArray, asNumber, asObject, asString, type JsonObject } from '../../core/json';
import { oneLine } from '../../core/text';
import type { AgentEvent } from '../process/program';
import type { Ending } from '../transport';
import { cutOff, EarlierMessages, refused } from '../turn';
import { reportedFailure } from './reported-failure';

/** What an agent says between our prompt and its reply. */
export class AcpTurn {
  private readonly earlier = new EarlierMessages();
  private message = '';
  private messageId: unknown;
  private countsAsItGoes = false;
  private readonly used = { inputTokens: 0, outputTokens: 0 };

  constructor(private readonly emit: (event: AgentEvent) => void) {}

  update({ sessionUpdate: kind, _meta: meta, ...update }: JsonObject): void {
    const { usage, parentToolCallId } = asObject(meta);
    if (usage) {
      this.countsAsItGoes = true;
      this.count(usage);
    }
    // A subagent's words are its report to the agent.
    if (kind === 'agent_message_chunk' && !parentToolCallId) this.say(update);
    else if (kind === 'tool_call') {
      this.endMessage();
      const path = asString(asObject(asArray(update.locations)[0]).path);
      this.emit({ type: 'tool', name: oneLine(asString(update.title) ?? 'tool', 200), detail: path ?? '' });
    }
  }

  end({ stopReason, usage }: JsonObject): Ending {
    if (usage && !this.countsAsItGoes) this.count(usage);
    if (stopReason === 'end_turn') return this.earlier.endWith(this.message);
    return (stopReason === 'refusal' ? refused : cutOff)(String(stopReason));
  }

  /** Asked once the agent has gone, since text may follow the end of its turn. */
  answer(): Ending {
    return reportedFailure(this.message) ?? this.earlier.endWith(this.message);
  }

  /** Whether nothing was said after the last tool call. */
  get isSilent(): boolean {
    return this.message.trim() === '';
  }

  partial(): string {
    return this.earlier.allWith(this.message);
  }

  private say({ content, messageId }: JsonObject): void {
    const text = asString(asObject(content).text);
    if (!text) return;
    // Only a tool call ends a message for us: an agent may also number the parts of one answer.
    const gap = this.message && messageId && this.messageId && messageId !== this.messageId ? '\n\n' : '';
    this.messageId = messageId;
    this.message += gap + text;
    this.emit({ type: 'text', text: gap + text });
  }

  private endMessage(): void {
    this.earlier.add(this.message);
    this.message = '';
  }

  /** Agents differ in whether the input includes cached tokens, and the output reasoning. The total has all. */
  private count(usage: unknown): void {
    const [input = 0, output = 0, thought = 0, total = 0] = [
      'inputTokens',
      'outputTokens',
      'thoughtTokens',
      'totalTokens',
    ].map((field) => asNumber(asObject(usage)[field]));
    const allInput = Math.max(input, total - output - thought);
    this.used.inputTokens += allInput;
    this.used.outputTokens += Math.max(output, total - allInput);
    if (allInput + output > 0)
      this.emit({ type: 'usage', usage: { ...this.used, costUsd: null }, wholeSession: false });
  }
}
