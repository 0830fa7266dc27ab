// The change, put together again from what a review saved. It reads no file.
import { MASK } from '../../../core/secrets';
import { quotedPath } from '../../../core/text';
import type { DiffLine, FileDiff } from '../../../page/diff';
import { PLACEHOLDER, withoutInlineData } from '../change/inline-data';
import { DELETED } from '../change/parse-diff';
import { CONTINUED, visible } from '../change/parts';
import { linesBetween } from '../change/snapshots';
import type { Span } from '../findings/find-quote';
import type { Part, Snapshot } from '../saved';

const CONTEXT = 3;
const LONGEST_SPAN = 200;

/** A file as the reviewers were sent it. Keys are not masked in it, as they are in its snapshot. */
export interface Sent {
  remarks: string[];
  lines: DiffLine[][];
}

function parseHunk(text: string): DiffLine[] {
  const rows = text.split('\n').filter(Boolean);
  // The numbers are right-aligned, and a removed line has spaces in their place.
  return rows.flatMap((row): DiffLine | [] => {
    const [, number, sign, rest = ''] = /^ *(\d+) ([ +])(.*)$/s.exec(row) ?? /^ +()(-)(.*)$/s.exec(row) ?? [];
    if (sign === '-') return { sign, number: null, text: rest };
    return sign === '+' || sign === ' ' ? { sign, number: Number(number), text: rest } : [];
  });
}

/** By path. As in the snapshots, the last change to a path counts. */
export function sentFiles(parts: Part[]): Map<string, Sent> {
  const sent = new Map<string, Sent>();
  for (const { files, text } of parts) {
    const longestFirst = files
      .toSorted((a, b) => b.length - a.length)
      .map((path) => [path, `File: ${quotedPath(path)}`]);
    for (const section of text.split(/(?<=\n)(?=File: )/)) {
      const header = section.slice(0, section.indexOf('\n'));
      const [path, start = ''] =
        longestFirst.find(([, name]) => header === name || header.startsWith(`${name} (`)) ?? [];
      if (path === undefined) continue;
      const remarks = header.slice(start.length + 2, -1);
      const lines = section
        .split(/(?<=\n)@@\n/)
        .slice(1)
        .map(parseHunk);
      if (remarks.endsWith(CONTINUED)) sent.get(path)?.lines.push(...lines);
      else sent.set(path, { remarks: remarks ? remarks.split(', ') : [], lines });
    }
  }
  return sent;
}

/** A removed line as the snapshot has it, which differs where it held a key. */
function oldTextIn({ before }: Snapshot): (text: string) => string {
  // The first release saved no old side, and there is none for a file that was emptied.
  if (!before?.length) return String;
  const lines = before.flatMap(({ text }) => text.split('\n'));
  const plain = new Map(lines.map(withoutInlineData).map((line) => [visible(line), line]));
  const masked = lines.filter((line) => line.includes(MASK));
  return (text) =>
    plain.get(text.replace(/^\ufeff/, '')) ??
    masked.find((line) => text.startsWith(line.slice(0, line.indexOf(MASK)))) ??
    PLACEHOLDER.exec(text)?.[0] ??
    MASK;
}

/** The hunks, and the unchanged lines around each of `spans`. The text is the snapshot's. */
export function savedDiff(snapshot: Snapshot, sent: Sent | undefined, spans: Span[]): FileDiff {
  const { path, stretches } = snapshot;
  const remarks = sent?.remarks ?? ['as it was in the last review'];
  if (remarks.includes(DELETED)) return { path, remarks, hunks: [] };
  const texts = linesBetween(stretches, 1, 2 ** 31);
  const oldText = oldTextIn(snapshot);
  const signs = new Map<number, DiffLine['sign']>();
  const removedBefore = new Map<number, DiffLine[]>();
  let next = 1;
  for (const hunk of sent?.lines ?? []) {
    next = hunk.find(({ number }) => number !== null)?.number ?? next;
    for (const { sign, number, text } of hunk) {
      if (number !== null) {
        signs.set(number, sign);
        next = number + 1;
        continue;
      }
      if (!removedBefore.has(next)) removedBefore.set(next, []);
      removedBefore.get(next)?.push({ sign, number, text: oldText(text) });
    }
  }
  for (const { line, endLine } of spans)
    for (let number = line - CONTEXT; number <= Math.min(endLine, line + LONGEST_SPAN) + CONTEXT; number++)
      if (!signs.has(number) && texts.has(number)) signs.set(number, ' ');

  const hunks: DiffLine[][] = [];
  for (const number of [...new Set([...signs.keys(), ...removedBefore.keys()])].sort((a, b) => a - b)) {
    if (!signs.has(number - 1)) hunks.push([]);
    const [hunk = [], sign] = [hunks.at(-1), signs.get(number)];
    for (const removed of removedBefore.get(number) ?? []) hunk.push(removed);
    if (sign) hunk.push({ sign, number, text: texts.get(number) ?? '' });
  }
  return { path, remarks, hunks };
}
