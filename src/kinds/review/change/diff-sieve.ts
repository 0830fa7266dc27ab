import { TextDecoder } from 'node:util';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { MAX_CHANGE_BYTES, tooLargeToReview } from './change';
import { asWritten, COLOUR } from './from-diff';
import { parseDiff } from './parse-diff';
import type { SkipRule } from './skip';

/** Leaves room for headers, commit messages and colours. */
const MAX_KEPT_BYTES = 2 * MAX_CHANGE_BYTES;
/** Enough of a dropped line to find its sign behind any colours. */
const LINE_START_BYTES = 100;
const MAX_HEADER_LINES = 16;
const HUNK_HEADER = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const BINARY_DATA = /^(?:(?:literal|delta) \d+|[A-Za-z]\S{5,65}|)\s*$/;
const UTF8_MARK = /^\xef\xbb\xbf/;

/** What stands in for a dropped hunk. Its end is written last, so a hunk that is cut off still reads as damaged. */
const STUB = { start: '@@ -1,2 +1,2 @@\n-\n+\n', end: '-\n+\n' };

function pathIn(header: string[]): string | undefined {
  const text = Buffer.from(`${header.join('\n')}\n${STUB.start}${STUB.end}`, 'latin1').toString();
  try {
    return parseDiff(asWritten(text)).files.at(-1)?.path;
  } catch {
    // The file is kept, and the parser of the whole diff names the damage.
    return undefined;
  }
}

/**
 * Passes a diff on without the text of skipped and binary files, and throws as soon as the rest is too large.
 * Its strings hold one byte in each character, so that bytes in any encoding come out as they went in.
 */
export class DiffSieve {
  /** Undefined until the first two bytes have come. Null unless they mark UTF-16. */
  private decoder: TextDecoder | null | undefined;
  private unfinished = '';
  private header: string[] = [];
  private file = { path: '', size: 0, skipped: false };
  private readonly wanted: { path: string; size: number }[] = [];
  /** How many lines the open hunk still has of each version. */
  private left = { before: 0, after: 0 };
  private inBinary = false;
  private changeBytes = 0;
  private keptBytes = 0;

  constructor(private readonly skipRule: SkipRule) {}

  take(chunk: Buffer): Buffer {
    const lines = this.decoded(chunk).toString('latin1').split('\n');
    lines[0] = this.unfinished + lines[0];
    const rest = lines.pop() ?? '';
    const kept = lines.map((line) => this.sift(line)).join('');
    this.unfinished = this.inHunk && this.file.skipped ? rest.slice(0, LINE_START_BYTES) : rest;
    this.keptBytes += kept.length;
    if (this.changeBytes > MAX_CHANGE_BYTES || this.keptBytes + this.unfinished.length > MAX_KEPT_BYTES)
      throw tooLargeToReview(this.wanted);
    return Buffer.from(kept, 'latin1');
  }

  end(): Buffer {
    const isDropped = this.unfinished && this.inHunk && this.file.skipped;
    return Buffer.from(isDropped ? this.sift(this.unfinished) : this.unfinished, 'latin1');
  }

  private get inHunk(): boolean {
    return this.left.before > 0 || this.left.after > 0;
  }

  private decoded(chunk: Buffer): Buffer {
    let bytes = chunk;
    if (this.decoder === undefined) {
      bytes = Buffer.concat([Buffer.from(this.unfinished, 'latin1'), chunk]);
      this.unfinished = '';
      const encoding = getBOMEncoding(bytes);
      if (bytes.length >= 2) this.decoder = encoding?.startsWith('utf-16') ? new TextDecoder(encoding) : null;
    }
    return this.decoder ? Buffer.from(this.decoder.decode(bytes, { stream: true })) : bytes;
  }

  /** Returns what is kept of a line. */
  private sift(line: string): string {
    const plain = line.replace(COLOUR, '').replace(/\r$/, '');
    if (this.inHunk && this.countInHunk(plain)) {
      if (!this.file.skipped) return `${line}\n`;
      return this.inHunk ? '' : STUB.end;
    }
    if (this.inBinary && BINARY_DATA.test(plain)) return '';
    this.inBinary = plain.trimEnd() === 'GIT binary patch';
    const hunk = HUNK_HEADER.exec(plain);
    if (!hunk) {
      this.noteHeader(plain.replace(UTF8_MARK, ''));
      return `${line}\n`;
    }
    if (this.header.length > 0) this.beginFile();
    this.left = { before: Number(hunk[1] ?? 1), after: Number(hunk[2] ?? 1) };
    if (!this.file.skipped || !this.inHunk) return `${line}\n`;
    // The end of this line tells how the whole diff was saved.
    return line.endsWith('\r') ? STUB.start.replaceAll('\n', '\r\n') : STUB.start;
  }

  /** False, and the hunk is over, if the line cannot be in one. */
  private countInHunk(plain: string): boolean {
    const sign = plain.trim() ? plain[0] : ' ';
    if (sign === ' ' || sign === '-') this.left.before--;
    if (sign === ' ' || sign === '+') this.left.after--;
    if (!' +-\\'.includes(sign ?? '') || this.left.before < 0 || this.left.after < 0) {
      this.left = { before: 0, after: 0 };
      return false;
    }
    if (!this.file.skipped) {
      // Never more than the parsed diff will measure, which has the last word.
      const size = plain.trimEnd().length + (this.inHunk ? 1 : 0);
      this.file.size += size;
      this.changeBytes += size;
    }
    return true;
  }

  private noteHeader(plain: string): void {
    const inGitHeader = this.header[0]?.startsWith('diff --git ') && !this.header.at(-1)?.startsWith('+++ ');
    if (plain.startsWith('diff ') || (/^---\s/.test(plain) && !inGitHeader)) this.header = [plain];
    else if (/^\s*[^\s\\]/.test(plain) && this.header.length < MAX_HEADER_LINES) this.header.push(plain);
  }

  private beginFile(): void {
    const path = pathIn(this.header);
    this.header = [];
    this.file = { path: path ?? '', size: 0, skipped: path !== undefined && this.skipRule(path) !== null };
    if (path !== undefined && !this.file.skipped) this.wanted.push(this.file);
  }
}
