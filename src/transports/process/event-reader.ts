import { isObject, parseJson } from '../../core/json';
import { oneLine } from '../../core/text';
import { TextBuffer } from '../../core/text-buffer';
import { LineSplitter } from '../../process/lines';
import { SIGN_IN_QUESTION } from '../classify';
import type { CallEvent, Ending } from '../transport';
import { ANSWER_TOO_LARGE, MAX_ANSWER_BYTES } from '../turn';
import type { AgentEvent, Decoder } from './program';
import { OutputReader, type WatchControl } from './reader';

/** The lines on stdout that are none of the vendor's events. They may be an answer that was paid for. */
class ForeignOutput {
  private readonly text = new TextBuffer();
  private bytes = 0;

  get isFull(): boolean {
    return this.bytes > MAX_ANSWER_BYTES;
  }

  add(line: string): void {
    this.bytes += Buffer.byteLength(line) + 1;
    if (!this.isFull) this.text.add(`${line}\n`);
  }

  toString(): string {
    return this.text.toString().trimEnd();
  }
}

/** One rejection can be an expired token that the vendor is about to renew. */
const MAX_KEY_REJECTIONS = 2;
/** Above any vendor's own limit, for the ones that would reconnect for ever. */
const MAX_RETRIES = 25;
const MAX_STDERR_LINE_BYTES = 65_536;
const UNENDED_LINE_MS = 100;
/** How long a question must go unanswered, with no event, before it counts as one. */
const QUESTION_MS = 1000;
const CLOSING_BRACE = 0x7d;

/** Reads a vendor's JSON lines, skipping whatever is not one of its events. */
export class EventReader extends OutputReader {
  private readonly decoder: Decoder;
  private readonly lines: LineSplitter;
  private readonly stderrLines: LineSplitter;
  private watch: WatchControl | undefined;
  private unendedLine: NodeJS.Timeout | undefined;
  private question: NodeJS.Timeout | undefined;
  private readonly foreign = new ForeignOutput();
  private isDisowned = false;
  private textBytes = 0;
  private retries = 0;
  private keyRejections = 0;

  constructor(
    createDecoder: (emit: (event: AgentEvent) => void) => Decoder,
    private readonly onEvent: (event: CallEvent) => void,
  ) {
    super();
    this.decoder = createDecoder((event) => this.handle(event));
    this.lines = new LineSplitter(
      (line) => this.readLine(line),
      () => onEvent({ type: 'warning', message: 'A line of output over 64 MiB was skipped.' }),
    );
    this.stderrLines = new LineSplitter((line) => this.decoder.stderrLine?.(line), undefined, MAX_STDERR_LINE_BYTES);
  }

  readStdout(chunk: Buffer, watch: WatchControl): void {
    this.watch = watch;
    if (this.ending === ANSWER_TOO_LARGE) return;
    this.stdout.push(chunk);
    this.lines.push(chunk);
    this.listenForQuestion();
    clearTimeout(this.unendedLine);
    // A last event without a newline must not wait for a process that lingers.
    if (chunk.at(-1) === CLOSING_BRACE) this.unendedLine = setTimeout(() => this.readUnendedLine(), UNENDED_LINE_MS);
  }

  override readStderr(chunk: Buffer, watch: WatchControl): void {
    super.readStderr(chunk, watch);
    this.watch = watch;
    this.stderrLines.push(chunk);
    this.listenForQuestion();
  }

  end(): void {
    clearTimeout(this.unendedLine);
    clearTimeout(this.question);
    this.lines.flush();
    this.stderrLines.flush();
    if (this.ending?.ok && this.decoder.confirm) this.ending = this.decoder.confirm(this.ending);
  }

  partial(): string {
    return this.decoder.partial() || this.foreign.toString();
  }

  /** Nobody can answer it, so waiting for the idle limit would only waste minutes. */
  private listenForQuestion(): void {
    clearTimeout(this.question);
    if (this.understood) return;
    this.question = setTimeout(() => {
      const said = [this.stdout.tail, this.stderr.tail].find((text) => SIGN_IN_QUESTION.test(text));
      if (said)
        this.giveUp({ ok: false, code: 'auth', message: `it asks to sign in: ${oneLine(said.slice(-300), 300)}` });
    }, QUESTION_MS);
  }

  private readUnendedLine(): void {
    if (isObject(parseJson(this.lines.peek().trimStart()))) this.lines.flush();
  }

  private readLine(line: string): void {
    // trimStart also removes a byte order mark.
    const text = line.startsWith('{') ? line : line.trimStart();
    const event = text.startsWith('{') ? parseJson(text) : undefined;
    if (isObject(event) && this.decoder.event(event, text)) this.understood = true;
    else if (!this.understood || event === undefined) this.foreign.add(line);
    if (!this.understood && this.foreign.isFull) this.giveUp(ANSWER_TOO_LARGE);
  }

  private handle(event: AgentEvent): void {
    if (event.type === 'text' || event.type === 'tool') {
      this.retries = 0;
      this.keyRejections = 0;
      this.lastRetry = undefined;
      if (event.type === 'text') this.textBytes += Buffer.byteLength(event.text);
      if (this.textBytes > MAX_ANSWER_BYTES) this.giveUp(ANSWER_TOO_LARGE);
      else this.onEvent(event);
    } else if (event.type === 'session') {
      this.sessionId = event.id;
      this.model = event.model ?? this.model;
    } else if (event.type === 'usage') this.usage = event;
    else if (event.type === 'retry') this.retry(event.message, event.keyRejected);
    else if (event.type === 'finished') this.finish(event.ending, event.lingerMs);
    else if (event.type === 'unguarded') this.disown(event.complaint);
    else if (event.type === 'commands-failed') this.failedCommands = event.outputs;
    else if (event.type === 'denied') this.denials.add(event.call);
    else this.onEvent(event);
  }

  private retry(message: string, keyRejected: boolean): void {
    this.lastRetry = message;
    this.keyRejections = keyRejected ? this.keyRejections + 1 : 0;
    if (this.keyRejections >= MAX_KEY_REJECTIONS) this.giveUp({ ok: false, code: 'auth', message });
    else if (++this.retries > MAX_RETRIES) {
      this.giveUp({ ok: false, code: 'provider_error', message: `gave up after ${MAX_RETRIES} retries: ${message}` });
    } else this.onEvent({ type: 'retry', message });
  }

  /** It overrides a success, since the complaint may be read after it. */
  private disown(complaint: string): void {
    this.isDisowned = true;
    this.ending = {
      ok: false,
      code: 'unsupported_version',
      message: `it did not accept our guard, so it was stopped: ${oneLine(complaint, 300)}`,
      hint: "Update it. If your organisation's settings forbid the guard, choose another agent.",
    };
    this.watch?.stop('given-up');
  }

  private giveUp(ending: Ending): void {
    if (this.watch?.isInterrupted) return;
    this.ending ??= ending;
    this.watch?.stop('given-up');
  }

  private finish(ending: Ending, lingerMs: number | undefined): void {
    // A vendor that we are ending may report what it has as a success.
    if (this.watch?.isInterrupted || this.isDisowned || this.ending === ANSWER_TOO_LARGE) return;
    this.ending = ending;
    this.watch?.done(lingerMs);
  }
}
