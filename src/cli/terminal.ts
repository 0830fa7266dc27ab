import { fstatSync, writeFileSync } from 'node:fs';
import type { ChalkInstance } from 'chalk';
import { errorMessage, type Failure, systemErrorCode } from '../core/errors';
import { withoutControls } from '../core/text';

const DEFAULT_WIDTH = 80;

export const inGitHubActions = (): boolean => process.env.GITHUB_ACTIONS === 'true';

/** The runner reads `::` at the start of a line, and `##[` anywhere in one, as a command. */
const defuse = (text: string): string =>
  text.replace(/^([^\S\r\n]|[\x85\p{Cf}])*:(?=\p{Cf}*:)/gmu, '$& ').replaceAll('##[', '## [');

const asUnicodeEscape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export interface Held {
  output: Output;
  text: string | Buffer;
}

/** One of our two output streams. */
export class Output {
  /** Why some output was lost, unless the reader simply went away. */
  failure: unknown;
  /** While set, what is written waits here for the pager. */
  held: Held[] | undefined;
  private opened: NodeJS.WriteStream | undefined;
  private kind: 'file' | 'device' | 'pipe' | undefined;

  constructor(private readonly descriptor: 1 | 2) {}

  get stream(): NodeJS.WriteStream {
    this.opened ??= (this.descriptor === 1 ? process.stdout : process.stderr).on('error', (error) =>
      this.failed(error),
    );
    return this.opened;
  }

  get isTerminal(): boolean {
    return this.target === 'device' && this.stream.isTTY === true;
  }

  get canAnimate(): boolean {
    return this.isTerminal && process.env.TERM !== 'dumb' && this.stream.columns > 0;
  }

  get width(): number {
    return (this.isTerminal && this.stream.columns) || DEFAULT_WIDTH;
  }

  get hasColor(): boolean {
    const { FORCE_COLOR, NO_COLOR, TERM } = process.env;
    if (FORCE_COLOR !== undefined) return FORCE_COLOR !== '0' && FORCE_COLOR !== 'false';
    return !NO_COLOR && TERM !== 'dumb' && this.isTerminal;
  }

  async paint(): Promise<ChalkInstance> {
    return new (await import('chalk')).Chalk({ level: this.hasColor ? 1 : 0 });
  }

  /** Someone else's text as it may be written here: exactly, unless a terminal or a CI log would act on it. */
  safe(text: string): string {
    return this.forLog(this.isTerminal || this.descriptor === 2 ? withoutControls(text) : text);
  }

  /** For text that is free of foreign control sequences, and may have our colours. */
  forLog(text: string): string {
    return this.mayBeLog ? defuse(text) : text;
  }

  text(text: string): void {
    this.write(this.safe(text));
  }

  /** Escapes within strings make JSON harmless without changing its value. */
  jsonText(json: string): void {
    const shown = this.isTerminal ? json.replace(/[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, asUnicodeEscape) : json;
    this.write(this.mayBeLog ? shown.replaceAll('##[', '#\\u0023[') : shown);
  }

  json(value: unknown): void {
    this.jsonText(`${JSON.stringify(value, null, 2)}\n`);
  }

  /** Unaltered, so only for what we made ourselves. */
  write(text: string | Buffer): void {
    try {
      if (this.held) this.held.push({ output: this, text });
      // Node's stream for a file would not notice a write that a full disk cut short.
      else if (this.target === 'pipe' || this.isTerminal) this.stream.write(text);
      else writeFileSync(this.descriptor, text);
    } catch (error) {
      this.failed(error);
    }
  }

  private get target(): 'file' | 'device' | 'pipe' {
    if (!this.kind) {
      const stats = fstatSync(this.descriptor);
      this.kind = stats.isFile() ? 'file' : stats.isCharacterDevice() ? 'device' : 'pipe';
    }
    return this.kind;
  }

  private get mayBeLog(): boolean {
    return inGitHubActions() && (this.descriptor === 2 || this.target !== 'file');
  }

  private failed(error: unknown): void {
    if (systemErrorCode(error) !== 'EPIPE') this.failure ??= error;
  }
}

export const stdout = new Output(1);
export const stderr = new Output(2);

const singleLine = (text: string): string => stderr.safe(text.replace(/\s*[\r\n]\s*/g, ' '));

/** A label in one of the eight basic colours, which is not worth loading chalk for. */
const labelled = (label: string, color: number, text: string): string =>
  `${stderr.hasColor ? `\x1b[${color}m${label}:\x1b[39m` : `${label}:`} ${singleLine(text)}\n`;

export const warningLine = (message: string): string => labelled('warning', 33, message);

export const printNote = (message: string): void => stderr.write(`${singleLine(message)}\n`);

export const printWarning = (message: string): void => stderr.write(warningLine(message));

export function printFailure({ message, hint }: Failure): void {
  stderr.write(labelled('error', 31, message) + labelled('hint', 36, hint));
}

export const stdoutFailure = (hint: string): Failure => ({
  code: 'interrupted',
  message: `stdout could not be written: ${errorMessage(stdout.failure)}`,
  hint,
});
