import { oncePerObject } from '../../../core/once';
import type { Span } from '../findings/find-quote';
import type { Snapshot, Stretch } from '../saved';
import type { FileChange, Hunk } from './change';

const plain = (text: string): string => text.replace(/\r(?=\n|$)/g, '').replace(/^\ufeff/, '');

export const stretchesOfText = (content: string): Stretch[] =>
  content ? [{ start: 1, text: plain(content).replace(/\n$/, '') }] : [];

function stretchesOfHunk({ start, lines }: Hunk): Stretch[] {
  const kept = lines.filter((line) => !/^[-\\]/.test(line)).map((line) => line.slice(1));
  return kept.length ? [{ start, text: plain(kept.join('\n')) }] : [];
}

/** The number of the next line of the new version, at each line of a hunk. */
function numbersOf({ start, lines }: Hunk): number[] {
  let next = start;
  return lines.map((line) => (/^[-\\]/.test(line) ? next : next++));
}

const lastLineOf = ({ start, lines }: Hunk): number => start + lines.filter((line) => !/^[-\\]/.test(line)).length - 1;

function oldSideOf(hunk: Hunk): NonNullable<Snapshot['before']> {
  const last = lastLineOf(hunk);
  if (last < hunk.start || !hunk.lines.some((line) => line.startsWith('-'))) return [];
  const numbers = numbersOf(hunk);
  const old = hunk.lines.flatMap((line, at) =>
    /^[+\\]/.test(line) ? [] : { text: line.slice(1), near: numbers[at] ?? last },
  );
  return [{ text: plain(old.map(({ text }) => text).join('\n')), lines: old.map(({ near }) => Math.min(near, last)) }];
}

/** Our hunks have more context than a pull request shows. */
const SHOWN_CONTEXT = 3;

function shownOf(hunk: Hunk): Span[] {
  const spans: Span[] = [];
  const last = lastLineOf(hunk);
  for (const [at, number] of numbersOf(hunk).entries()) {
    const sign = hunk.lines[at]?.[0];
    if (sign !== '+' && sign !== '-') continue;
    const line = Math.max(hunk.start, number - SHOWN_CONTEXT);
    const endLine = Math.min(last, number + SHOWN_CONTEXT - (sign === '-' ? 1 : 0));
    const open = spans.at(-1);
    if (open && line <= open.endLine + 1) open.endLine = Math.max(open.endLine, endLine);
    else if (line <= endLine) spans.push({ line, endLine });
  }
  return spans;
}

/** A path can come twice, as when a link becomes a file or a diff holds several commits. The last state counts. */
export function takeSnapshots(files: FileChange[]): Snapshot[] {
  const latest = new Map<string, FileChange>();
  for (const file of files)
    if (file.hunks.length > 0 || file.content !== null || !latest.has(file.path)) latest.set(file.path, file);
  return [...latest.values()].map(({ path, hunks, content }) => ({
    path,
    whole: content !== null,
    stretches: content === null ? hunks.flatMap(stretchesOfHunk) : stretchesOfText(content),
    before: hunks.flatMap(oldSideOf),
    shown: hunks.flatMap(shownOf),
  }));
}

const linesOf = oncePerObject(({ text }: Stretch) => text.split('\n'));

/** The lines from `first` to `last` that the stretches hold, by number. */
export function linesBetween(stretches: Stretch[], first: number, last: number): Map<number, string> {
  const found = new Map<number, string>();
  for (const stretch of stretches.filter(({ start }) => start <= last)) {
    const { start } = stretch;
    const skip = Math.max(0, first - start);
    const lines = linesOf(stretch).slice(skip, last - start + 1);
    for (const [index, line] of lines.entries()) found.set(start + skip + index, line);
  }
  return found;
}
