import { oncePerObject } from '../../../core/once';
import { squeezed } from '../../../core/text';
import { linesWithoutData, PLACEHOLDER, sizeless } from '../change/inline-data';
import type { Stretch } from '../saved';

export interface Span {
  line: number;
  endLine: number;
}

export const spanOf = ({ line, endLine }: { line: number | null; endLine: number | null }): Span | null =>
  line === null ? null : { line, endLine: endLine ?? line };

export const overlap = (a: Span, b: Span): boolean => a.line <= b.endLine && b.line <= a.endLine;

const ELLIPSIS = /^[ \t]*(?:\.{3}|…)[ \t]*$|(?:\.{3}|…)$(?![\s\S])/m;
/** The line number and the sign that stand before code in the prompt. */
const GUTTER = /^ *(?:\d+ ?[ +:|]|\+)/gm;
const REMOVED_LINE = /^ *-.*$/gm;

const COMMON_WORDS = /\b(?:return|else|end|break|continue|pass|try|null|nil|None|true|false|if|fi|do|done)\b/g;

/** Such as `}` or `return;`, which stand all over a file. */
export const isTrivial = (quote: string): boolean =>
  quote.replace(COMMON_WORDS, '').replace(/[^\p{L}\p{N}]/gu, '').length < 3;

/** The quote as given, then without what models put around code. Each is a list of pieces to find in order. */
function quoteVariants(quote: string): string[][] {
  const bare = quote.replace(/^```\w*\n|\n```$/g, '').replace(/^`([^`]+)`$/, '$1');
  const unnumbered = bare.replace(GUTTER, '');
  const newSide = bare.replace(REMOVED_LINE, '').replace(GUTTER, '');
  const readings = [[quote], [bare], [unnumbered], ...[bare, unnumbered, newSide].map((text) => text.split(ELLIPSIS))];
  return readings.map((pieces) => pieces.map(squeezed).filter(Boolean)).filter((pieces) => pieces.length);
}

/** The code without white space, and the number of the line that each of its characters is from. */
const searchable = oncePerObject(({ start, text }: Stretch) => {
  const lines = text.split('\n').map(squeezed);
  let length = 0;
  const ends = lines.map((line) => {
    length += line.length;
    return length;
  });
  function lineAt(offset: number): number {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle] ?? 0) <= offset) low = middle + 1;
      else high = middle;
    }
    return start + low;
  }
  return { code: lines.join(''), lineAt };
});

function occurrences(stretch: Stretch, [first = '', ...rest]: string[]): Span[] {
  const { code, lineAt } = searchable(stretch);
  const spans: Span[] = [];
  for (let at = code.indexOf(first); at >= 0; at = code.indexOf(first, at + 1)) {
    let end = at + first.length;
    for (const piece of rest) {
      const next = code.indexOf(piece, end);
      if (next < 0) return spans;
      end = next + piece.length;
    }
    spans.push({ line: lineAt(at), endLine: lineAt(end - 1) });
  }
  return spans;
}

function firstFound(stretches: Stretch[], variants: string[][]): Span[] {
  for (const pieces of variants) {
    const spans = stretches.flatMap((stretch) => occurrences(stretch, pieces));
    if (spans.length) return spans;
  }
  return [];
}

/** Every place where the quote stands, whatever its indentation and line breaks. */
export function findQuote(stretches: Stretch[], quote: string): Span[] {
  const spans = firstFound(stretches, quoteVariants(quote));
  if (spans.length || !PLACEHOLDER.test(quote)) return spans;
  // The reviewer quotes what it was shown in place of inline data.
  const shown = stretches.map(({ start, text }) => ({
    start,
    text: sizeless(linesWithoutData(text.split('\n')).join('\n')),
  }));
  return firstFound(shown, quoteVariants(sizeless(quote)));
}
