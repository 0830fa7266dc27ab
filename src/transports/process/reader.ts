import type { Usage } from '../../core/result';
import { count, oneLine } from '../../core/text';
import type { Watch } from '../../process/watch';
import type { Ending } from '../transport';

const KEPT_BYTES = 8192;

/** Keeps the start and the end of a stream, for error messages. */
class Excerpt {
  private first: Buffer = Buffer.alloc(0);
  private last: Buffer = Buffer.alloc(0);

  push(chunk: Buffer): void {
    if (this.first.length < KEPT_BYTES) this.first = Buffer.concat([this.first, chunk.subarray(0, KEPT_BYTES)]);
    this.last = (chunk.length < KEPT_BYTES ? Buffer.concat([this.last, chunk]) : chunk).subarray(-KEPT_BYTES);
  }

  get head(): string {
    return this.first.toString();
  }

  get tail(): string {
    return this.last.toString();
  }
}

const MAX_NAMED = 5;

/** Gathers the tool calls that a guard stopped, since the answer may rest on a check that never ran. */
class Denials {
  private readonly calls = new Set<string>();

  add(call: string): void {
    this.calls.add(oneLine(call, 120));
  }

  warning(agentName: string): string | undefined {
    if (this.calls.size === 0) return undefined;
    const named = [...this.calls].slice(0, MAX_NAMED);
    const rest = this.calls.size > named.length ? `; and ${this.calls.size - named.length} more` : '';
    return `${agentName} was denied ${count(this.calls.size, 'tool call')}, so its answer may rest on guesses: ${named.join('; ')}${rest}.`;
  }
}

export type WatchControl = Pick<Watch, 'done' | 'stop' | 'isInterrupted'>;

/** Gathers what one process says. */
export abstract class OutputReader {
  readonly stdout = new Excerpt();
  readonly stderr = new Excerpt();
  readonly denials = new Denials();
  ending: Ending | undefined;
  /** Whether any output was of the kind that this program should print. */
  understood = false;
  sessionId: string | null = null;
  model: string | null = null;
  usage: { usage: Usage; wholeSession: boolean } | undefined;
  /** Their outputs, if every command that it tried failed. */
  failedCommands: string[] | undefined;
  lastRetry: string | undefined;

  abstract readStdout(chunk: Buffer, watch: WatchControl): void;

  readStderr(chunk: Buffer, _watch: WatchControl): void {
    this.stderr.push(chunk);
  }

  /** `cleanExit` says that the process exited by itself, with status 0. */
  abstract end(cleanExit: boolean): void;

  /** The answer so far. */
  abstract partial(): string;
}
