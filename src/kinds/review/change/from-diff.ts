import { isUtf8 } from 'node:buffer';
import { errorMessage, usageError } from '../../../core/errors';
import { oneLine, quotedPath, withFinalNewline, withoutControls } from '../../../core/text';
import { decodeText } from '../../../files/decode-text';
import type { SkippedFile } from '../saved';
import { type Change, type FileChange, MAX_CHANGE_BYTES, tooLargeToReview } from './change';
import { type ParsedDiff, parseDiff, stripPrefixes } from './parse-diff';
import { inOrderOfCommits } from './series';
import { BINARY, type SkipRule } from './skip';

interface DiffContext {
  /** Names the diff in messages. */
  source: string;
  root: string;
  skipRule: SkipRule;
  warn(message: string): void;
}

const MAKE_ONE = 'Give the unedited output of `git diff` or `diff -u`, or let us collect the change with --base REF.';

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: colours are escape sequences
const COLOURED_HEADER = /(?:^|\n)\x1b\[[\d;]*m(?:diff|---|@@) /;
export const COLOUR = /\x1b\[[\d;]*m/g;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: colours are escape sequences
/** Only an empty file, whose two possible ids these are, has a header and nothing after it. */
const ENDS_IN_HEADER = /\nindex (?!\S*(?:e69de29|473a0f4))[^\n]*(?:\n(?:---|\+\+\+)[^\n]*)*\s*$/;
const CRLF_HEADER = /(?:^|\n)(?:diff|@@) [^\n]*\r\n/;
const PADDED_HEADER = /\nindex [^\n]* \n/;

function withLineFeeds(text: string): string {
  if (!text.includes('\n')) return text.replaceAll('\r', '\n');
  return CRLF_HEADER.test(text) ? text.replaceAll('\r\n', '\n') : text;
}

/** Undoes what terminals, editors and Windows do to a saved diff. The headers tell that from the files' own bytes. */
export function asWritten(saved: string): string {
  const uncoloured = COLOURED_HEADER.test(saved) ? saved.replace(COLOUR, '') : saved;
  const text = withFinalNewline(withLineFeeds(uncoloured)).replace(/\n[ \t]+(?=\n)/g, '\n');
  return PADDED_HEADER.test(text) ? text.replace(/(?<=^|\n)[a-z][^\n]*/g, (header) => header.trimEnd()) : text;
}

function parse(text: string, source: string): ParsedDiff {
  if (/(?:^|\n)@@@+ -\d/.test(text)) {
    throw usageError(`${source} is the combined diff of a merge.`, 'Review the merge with --commit SHA.');
  }
  try {
    if (ENDS_IN_HEADER.test(text)) throw new Error('it ends in the header of a file');
    return parseDiff(text);
  } catch (error) {
    const cause = oneLine(withoutControls(errorMessage(error)), 200);
    throw usageError(`${source} is a damaged or cut-off diff: ${cause}.`, MAKE_ONE);
  }
}

/** What `diff -r` and `git diff` mention without showing it. */
function mentioned(text: string): { binaries: string[]; absent: string[] } {
  const matches = (pattern: RegExp): RegExpExecArray[] => [...text.matchAll(pattern)];
  const binaries = /(?:^|\n)diff --git /.test(text)
    ? []
    : matches(/(?<=^|\n)Binary files (.+) and (.+) differ(?=\n|$)/g);
  return {
    binaries: binaries.map(([, from = '', to = '']) => stripPrefixes(from, to)[1]),
    absent: matches(/(?<=^|\n)(?:Only in (.+): |\* Unmerged path )(.+)/g).map(([, folder, name = '']) =>
      folder ? `${folder.replace(/\/$/, '')}/${name}` : name,
    ),
  };
}

const diffSize = ({ hunks }: FileChange): number =>
  hunks.reduce((size, { lines }) => size + Buffer.byteLength(lines.join('\n')), 0);

export function changeFromDiff(bytes: Buffer, { source, root, skipRule, warn }: DiffContext): Change {
  const text = asWritten(decodeText(bytes, source, warn));
  if (!text.trim()) {
    throw usageError(`The diff from ${source} is empty.`, 'Check the command that made it: it may have failed.');
  }
  const parsed = parse(text, source);
  const { binaries, absent } = mentioned(text);
  const skipped: SkippedFile[] = [...parsed.binaries, ...binaries].map((file) => ({ file, reason: BINARY }));
  if (!parsed.files.length && !skipped.length) throw usageError(`${source} holds no unified diff.`, MAKE_ONE);

  const isWanted = (file: string): boolean => {
    const reason = skipRule(file);
    if (reason) skipped.push({ file, reason });
    return !reason;
  };
  const wanted = parsed.files.filter(({ path }) => isWanted(path));
  const files = inOrderOfCommits(wanted, source, /^commit [0-9a-f]{7}/.test(text));
  const isGarbled = ({ hunks }: FileChange): boolean => hunks.some(({ lines }) => lines.join('').includes('\ufffd'));
  const garbled = isUtf8(bytes) ? [] : files.filter(isGarbled).map(({ path }) => path);
  const unreviewable = absent.filter(isWanted).map((file) => ({ file, reason: 'the diff names it without its text' }));
  const sizes = files.map((file) => ({ path: file.path, size: diffSize(file) }));
  if (sizes.reduce((total, { size }) => total + size, 0) > MAX_CHANGE_BYTES) throw tooLargeToReview(sizes);

  const description = `the diff from ${quotedPath(source)}`;
  return { description, root, version: { kind: 'diff' }, files, skipped, unreviewable, garbled };
}
