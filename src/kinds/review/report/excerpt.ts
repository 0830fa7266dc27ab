import { withoutControls } from '../../../core/text';
import { linesBetween } from '../change/snapshots';
import type { Finding } from '../findings/finding';
import type { Snapshot } from '../saved';

export interface ExcerptLine {
  /** Null for a line that only the reviewer's quote supplies. */
  number: number | null;
  text: string;
  /** One of the finding's own lines, not their surroundings. */
  marked: boolean;
}

const CONTEXT_LINES = 2;
const MAX_LINES = 12;
const MAX_LINE_LENGTH = 200;
const LEAD = 20;

function tidy(line: string): string {
  const text = withoutControls(line.slice(0, MAX_LINE_LENGTH * 4))
    .replace(/[\u2028\u2029]/g, ' ')
    .replaceAll('\t', '    ')
    .trimEnd();
  return text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH).toWellFormed()}…` : text;
}

/** A line that is too long to show starts just before the quote, if that would be cut off. */
function fromQuote(line: string, quote: string | null): string {
  if (line.length <= MAX_LINE_LENGTH) return line;
  const wanted = quote?.trim().split('\n', 1)[0]?.trim() ?? '';
  const at = line.indexOf(wanted);
  return at > LEAD && at + wanted.length > MAX_LINE_LENGTH ? `…${line.slice(at - LEAD).toWellFormed()}` : line;
}

/** Shows only what the saved run holds, so a report never prints a file merely because a model named it. */
export function codeExcerpt({ located, line, endLine, quote }: Finding, snapshot: Snapshot | undefined): ExcerptLine[] {
  if (located && snapshot && line !== null) {
    const last = endLine ?? line;
    const lines = linesBetween(
      snapshot.stretches,
      line - CONTEXT_LINES,
      Math.min(last + CONTEXT_LINES, line + MAX_LINES),
    );
    if (lines.has(line)) {
      return [...lines].map(([number, text]) => ({
        number,
        text: tidy(number === line ? fromQuote(text, quote) : text),
        marked: number >= line && number <= last,
      }));
    }
  }
  return (quote?.split('\n', MAX_LINES) ?? []).map((text) => ({ number: null, text: tidy(text), marked: true }));
}

/** A marker and a line number for each line, all of one width. */
export function excerptGutters(excerpt: ExcerptLine[]): string[] {
  const width = Math.max(...excerpt.map(({ number }) => String(number ?? '').length));
  return excerpt.map(
    ({ number, marked }) => `${marked ? '>' : ' '} ${width ? `${String(number).padStart(width)} ` : ''}|`,
  );
}
