// A part that is too long for one seat goes to that seat in pieces. The part itself stays the same for all.

import { quotedPath } from '../../../core/text';
import type { Part } from '../saved';
import { pack } from './pack';

export interface Piece extends Part {
  /** Where it lies in its part, such as [2, 1] for the first half of the second piece. Absent for a whole part. */
  path?: number[];
  /** The part of which it is the start. */
  begins?: Part;
}

interface Row {
  text: string;
  bytes: number;
  section: { header: string; files: string[] };
}

/** A line of a change starts with a number or a space, so none can pose as a header. */
function sectionsOf({ text, files }: Part): Row[][] {
  return text.split(/(?<=\n)(?=File: )/).map((whole) => {
    const [header = '', ...lines] = whole.replace(/\n+$/, '').split('\n');
    const named = files.filter((file) => `${header} (`.startsWith(`File: ${quotedPath(file)} (`));
    const section = { header, files: named.length > 0 ? named : files };
    return (lines.length > 0 ? lines : ['']).map((line, index) => ({
      text: line,
      bytes: Buffer.byteLength(index === 0 ? header + line : line) + 3,
      section,
    }));
  });
}

const bytesOf = (rows: Row[]): number => rows.reduce((sum, { bytes }) => sum + bytes, 0);

function toPiece(parent: Piece, rows: Row[], index: number): Piece {
  const lines = rows.map(({ text, section }, at) => {
    if (section === rows[at - 1]?.section) return `${text}\n`;
    return `${at > 0 ? '\n' : ''}${section.header}\n${text === '' || text === '@@' ? '' : '@@\n'}${text}\n`;
  });
  return {
    files: [...new Set(rows.flatMap(({ section }) => section.files))],
    text: `${lines.join('')}\n`,
    path: [...(parent.path ?? []), index + 1],
    begins: index > 0 ? undefined : parent.path ? parent.begins : parent,
  };
}

/** A file is cut only if it does not fit alone. A line is never cut, so one that is over the limit stands alone. */
export function piecesWithin(part: Part, limit: number): Piece[] {
  if (Buffer.byteLength(part.text) <= limit) return [part];
  const sections = sectionsOf(part);
  const room = limit - Math.max(...sections.map(([first]) => first?.bytes ?? 0)) - 8;
  const blocks = sections.flatMap((rows) => pack(rows, ({ bytes }) => bytes, room));
  return pack(blocks, bytesOf, room).map((group, index) => toPiece(part, group.flat(), index));
}

/** Between files if that is near the middle. Empty if there is nothing to cut between. */
export function halves(piece: Piece): Piece[] {
  const rows = sectionsOf(piece).flat();
  const total = bytesOf(rows);
  let before = 0;
  let best = { at: 0, cost: Infinity };
  rows.forEach(({ bytes, section }, at) => {
    const previous = rows[at - 1];
    const cost = Math.abs(before - total / 2) + (section === previous?.section ? total / 4 : 0);
    if (previous && previous.text !== '@@' && cost < best.cost) best = { at, cost };
    before += bytes;
  });
  if (best.at === 0) return [];
  return [rows.slice(0, best.at), rows.slice(best.at)].map((half, index) => toPiece(piece, half, index));
}
