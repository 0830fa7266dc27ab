import { squeezed } from '../../../core/text';

const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? '';
const isCode = (line: string): boolean => line.trim() !== '';
const opensBlock = (line: string): boolean => /[:{([]$/.test(line.trimEnd());

const reindent = (lines: string[], change: (indent: string, index: number) => string): string[] =>
  lines.map((line, at) => (isCode(line) ? change(indentOf(line), at) + line.slice(indentOf(line).length) : line));

/** Null if a line stands left of `from`, since then the lines did not move together. */
function shifted(lines: string[], from: string, to: string): string[] | null {
  if (!lines.filter(isCode).every((line) => line.startsWith(from))) return null;
  return reindent(lines, (indent) => to + indent.slice(from.length));
}

/** Spaces for tabs or tabs for spaces, at the rate that the first line shows. */
function converted(lines: string[], given: string, wanted: string): string[] | null {
  const [tabs, spaces] = given.startsWith('\t') ? [given, wanted] : [wanted, given];
  const width = spaces.length / tabs.length;
  if (!/^\t+$/.test(tabs) || !/^ +$/.test(spaces) || !Number.isInteger(width)) return null;
  const step = ' '.repeat(width);
  return reindent(lines, (indent) => (given === tabs ? indent.replaceAll('\t', step) : indent.replaceAll(step, '\t')));
}

/** Where each line opens a block just as the old one did, it takes the old one's place. */
function lineByLine(lines: string[], old: string[]): string[] | null {
  const matches =
    lines.length === old.length && lines.every((line, at) => opensBlock(line) === opensBlock(old[at] ?? ''));
  return matches ? reindent(lines, (_, at) => indentOf(old[at] ?? '')) : null;
}

/** No line stands left of all the old ones, and what the first line opens stands right of it. */
function isShapely(lines: string[], old: string[]): boolean {
  const margin = old.filter(isCode).reduce((least, line) => Math.min(least, indentOf(line).length), Infinity);
  const code = lines.filter(isCode);
  const [first = '', second] = code;
  const hasBody = second !== undefined && opensBlock(first) && !/^\s*(?:[})\]]|case\b|default\b)/.test(second);
  if (hasBody && indentOf(second).length <= indentOf(first).length) return false;
  return code.every((line) => indentOf(line).length >= margin);
}

/** What the model may have meant, likeliest first. */
function readingsOf(lines: string[], old: string[]): string[][] {
  const start = lines.findIndex(isCode);
  const [given, wanted] = [indentOf(lines[start] ?? ''), indentOf(old.find(isCode) ?? '')];
  if (given === wanted) return [lines];
  const firstOnly = reindent(lines, (indent, at) => (at === start ? wanted : indent));
  const together = shifted(lines, given, wanted);
  const isFlat = lines.filter(isCode).every((line) => !indentOf(line));
  const readings = given
    ? [converted(lines, given, wanted) ?? together, lines]
    : [isFlat ? lineByLine(lines, old) : null, firstOnly, together, opensBlock(old[0] ?? '') ? null : lines];
  return readings.filter((reading) => reading !== null).filter((reading) => isShapely(reading, old));
}

/**
 * The replacement for `old` with their indentation, which models drop from the first line or from all, or spell with
 * other characters. Null if it changes nothing, or if no reading is safe to apply.
 */
export function fitIndentation(replacement: string, old: string[]): string | null {
  const lines = replacement.split(/\r?\n/).map((line) => line.replace(/\r$/, ''));
  const [text, before] = [lines.join('\n'), old.join('\n')];
  if (squeezed(text) === squeezed(before) && indentOf(text)) {
    // The layout is itself the fix.
    return text === before ? null : text;
  }
  const oldLines = new Set(old.filter(isCode));
  const kept = (reading: string[]): number => reading.filter((line) => oldLines.has(line)).length;
  const [best] = readingsOf(lines, old).toSorted((a, b) => kept(b) - kept(a));
  const fitted = best?.join('\n') ?? null;
  return fitted === before ? null : fitted;
}
