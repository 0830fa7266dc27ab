import { squeezed } from '../../../core/text';
import type { Finding } from './finding';

/** A finding before it is merged. */
export interface Placed extends Finding {
  /** The lines that its replacement stands for. Not saved. */
  replaced?: string[];
}

/** Whether two replacements leave the file with the same code, even if one takes in more lines than the other. */
export function isSameFix(a: Placed, b: Placed): boolean {
  if (!a.replacement || !b.replacement || a.file !== b.file || a.line === null || b.line === null) return false;
  const [endOfA, endOfB] = [a.endLine ?? a.line, b.endLine ?? b.line];
  // Neighbours count: a line added below one is the line added above the next.
  if (a.line > endOfB + 1 || b.line > endOfA + 1) return false;
  if (!a.replaced || !b.replaced) return a.line === b.line && endOfA === endOfB && a.replacement === b.replacement;

  const first = Math.min(a.line, b.line);
  const [upper, lower] = a.line === first ? [a.replaced, b.replaced] : [b.replaced, a.replaced];
  const old = [...upper, ...lower.slice(upper.length - Math.abs(a.line - b.line))];
  const applied = (replacement: string, line: number, endLine: number): string =>
    [...old.slice(0, line - first), replacement, ...old.slice(endLine + 1 - first)].join('\n');
  const [byA, byB] = [applied(a.replacement, a.line, endOfA), applied(b.replacement, b.line, endOfB)];
  // Layout counts only where it is all that changes.
  return squeezed(byA) === squeezed(old.join('')) ? byA === byB : squeezed(byA) === squeezed(byB);
}
