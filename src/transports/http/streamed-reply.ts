import { asNumber, asObject, type JsonObject } from '../../core/json';
import type { CallEvent, Ending, Reply } from '../transport';
import { ANSWER_TOO_LARGE, EarlierMessages, MAX_ANSWER_BYTES } from '../turn';
import type { InputCount } from './cut-prompt';
import { ThinkingFilter } from './thinking';

/** What a server has said so far. */
export class StreamedReply {
  model: string | null = null;
  usage: Reply['usage'];
  input: InputCount | undefined;
  /** The server has marked the answer as whole. */
  isComplete = false;
  /** Nothing more is to come. */
  isClosed = false;
  /** It beats a mark of success, whichever comes first. */
  failure: Ending | undefined;
  private readonly earlier = new EarlierMessages();
  private thinking = new ThinkingFilter();
  private message = '';
  private bytes = 0;

  constructor(private readonly onEvent: (event: CallEvent) => void) {}

  get hasText(): boolean {
    return this.bytes > 0;
  }

  text(piece: string): void {
    this.bytes += Buffer.byteLength(piece);
    if (this.bytes > MAX_ANSWER_BYTES) {
      this.abandon(ANSWER_TOO_LARGE);
      return;
    }
    const text = this.thinking.push(piece);
    this.message += text;
    if (text !== '') this.onEvent({ type: 'text', text });
  }

  /** The server's own copy of all the text, which mends a stream that lost an event. */
  wholeText(text: string): void {
    if (!this.hasText) this.text(text);
    else if (Buffer.byteLength(text) > this.bytes) {
      this.thinking = new ThinkingFilter();
      this.message = this.thinking.push(text);
    }
  }

  tool(name: string, detail: string): void {
    this.earlier.add(this.message);
    this.message = '';
    this.thinking = new ThinkingFilter();
    this.onEvent({ type: 'tool', name, detail });
  }

  count(input: unknown, output: unknown, usage: JsonObject): void {
    const [inputTokens = null, outputTokens = null] = [asNumber(input), asNumber(output)];
    const details = asObject(usage.prompt_tokens_details ?? usage.input_tokens_details);
    const read = [
      details.cached_tokens,
      usage.cached_tokens,
      usage.cache_read_input_tokens,
      usage.prompt_cache_hit_tokens,
    ];
    const written = [details.cache_write_tokens, usage.cache_creation_input_tokens];
    const most = (names: unknown[]): number => Math.max(...names.map((each) => asNumber(each) ?? 0));
    if (inputTokens) this.input = { tokens: inputTokens, cached: most(read) + most(written) };
    // Some servers send zeros when they do not know.
    if (inputTokens || outputTokens)
      this.usage = { usage: { inputTokens, outputTokens, costUsd: null }, wholeSession: false };
  }

  /** The usage may still follow. */
  fail(ending: Ending): void {
    this.failure ??= ending;
  }

  abandon(ending: Ending): void {
    this.fail(ending);
    this.isClosed = true;
  }

  ending(): Ending | undefined {
    if (this.failure || !this.isComplete) return this.failure;
    return this.earlier.endWith(this.message + this.thinking.rest());
  }

  partial(): string {
    return this.earlier.allWith(this.message);
  }
}
