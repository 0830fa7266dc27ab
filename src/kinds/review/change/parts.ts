import { quotedPath, withCommas } from '../../../core/text';
import type { Part, SkippedFile } from '../saved';
import type { FileChange, Hunk } from './change';
import { linesWithoutData } from './inline-data';
import { pack } from './pack';
import { DELETED } from './parse-diff';

/** Models take more than this, but review it less closely. */
export const PART_BYTES = 200_000;

export const CONTINUED = 'continued from an earlier part';

const HUNK_BREAK = '@@\n';
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the purpose
const CONTROL = /[\x00-\x08\x0b-\x1f]/g;

const byteLength = (text: string): number => Buffer.byteLength(text);

/** A lone CR or an escape would let a line pose as another, so they are shown as the symbols ␍ and ␛. */
export const visible = (line: string): string =>
  line.replace(/\r$/, '').replace(CONTROL, (control) => String.fromCharCode(0x2400 + control.charCodeAt(0)));

/** Models miscount from a hunk's header, so each line of the new version carries its number. */
function numbered({ start, lines }: Hunk): string[] {
  const width = String(start + lines.length).length;
  let number = start;
  return linesWithoutData(lines, 1).flatMap((line, at) => {
    const label = /^[-\\]/.test(lines[at] ?? '') ? '' : String(number++);
    return line === null ? [] : `${label.padStart(width)} ${visible(line)}\n`;
  });
}

/** Longer than anyone writes by hand. */
const GENERATED_LINE_LENGTH = 5000;

/** Nobody needs to read a bundle in order to judge that it goes. */
function isBulkDeletion({ notes, hunks }: FileChange): boolean {
  const lines = notes.includes(DELETED) ? hunks.flatMap((hunk) => hunk.lines) : [];
  return lines.some(({ length }) => length > GENERATED_LINE_LENGTH) || lines.join('').length > PART_BYTES;
}

export const unshownDeletion = (path: string): FileChange => ({
  path,
  notes: [DELETED, 'too large to show'],
  hunks: [],
  content: '',
});

function fileHeader({ path, notes }: FileChange, continued: boolean): string {
  const all = continued ? [...notes, CONTINUED] : notes;
  return `File: ${quotedPath(path)}${all.length ? ` (${all.join(', ')})` : ''}\n`;
}

/** One piece if the file fits; otherwise cut between hunks, and between lines only in a hunk that does not fit. */
function splitIntoPieces(file: FileChange, limit: number, leftOut: SkippedFile[]): string[] {
  const room = limit - byteLength(fileHeader(file, true)) - 1;
  const lineRoom = room - HUNK_BREAK.length;
  const fitting = (line: string): string => {
    if (byteLength(line) <= lineRoom) return line;
    // Only an added line can bring a fault in.
    if (/^ *\d+ \+/.test(line) && leftOut.at(-1)?.file !== file.path) {
      leftOut.push({ file: file.path, reason: `it has a line of over ${withCommas(limit / 1000)} KB` });
    }
    return `${line.slice(0, 80).toWellFormed()} [the rest of this line is too long to show]\n`;
  };
  const blocks = file.hunks.flatMap((hunk) =>
    pack(numbered(hunk).map(fitting), byteLength, lineRoom).map((lines) => HUNK_BREAK + lines.join('')),
  );
  const groups = blocks.length ? pack(blocks, byteLength, room) : [[]];
  return groups.map((group, index) => `${fileHeader(file, index > 0)}${group.join('')}\n`);
}

export function splitIntoParts(files: FileChange[], limit = PART_BYTES): { parts: Part[]; leftOut: SkippedFile[] } {
  const leftOut: SkippedFile[] = [];
  const pieces = files.flatMap((file) =>
    splitIntoPieces(isBulkDeletion(file) ? unshownDeletion(file.path) : file, limit, leftOut).map((text) => ({
      path: file.path,
      text,
    })),
  );
  const parts = pack(pieces, ({ text }) => byteLength(text), limit).map((group) => ({
    files: [...new Set(group.map(({ path }) => path))],
    text: group.map(({ text }) => text).join(''),
  }));
  return { parts, leftOut };
}
