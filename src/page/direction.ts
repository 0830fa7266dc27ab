import { type Html, html } from './html';

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;
const SAMPLE = 4000;

/**
 * The attribute for text that runs from the right, as a third of its words show. A browser's `dir="auto"` goes by the
 * first letter, which is often that of a name or of code, and does not look into the paragraphs of a list.
 */
export function direction(text: string): Html | false {
  const sample = text.slice(0, SAMPLE);
  if (!RIGHT_TO_LEFT.test(sample)) return false;
  const words = sample
    .replace(/(`+)[^`]*\1/g, ' ')
    .split(/\s+/)
    .filter((word) => /\p{L}/u.test(word));
  const own = words.filter((word) => RIGHT_TO_LEFT.test(word)).length;
  return own > 0 && own * 3 >= words.length && html` dir="rtl"`;
}
