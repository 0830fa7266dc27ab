import { maskKeyShapes } from '../core/key-shapes';

/** Markup that we wrote. Only `html` makes it, so a string is always text. */
class Markup {
  constructor(readonly source: string) {}
}

export type Html = Markup;
/** False, null and undefined show nothing. */
export type Content = Html | string | number | false | null | undefined | readonly Content[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the purpose
const INVISIBLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

/** Most pieces of highlighted code. Such a piece has nothing to escape, and no room for a key. */
const SHORT_AND_PLAIN = /^[\w ()[\]{}.,;=+*-]{0,19}$/;

const codePoint = (character: string): string =>
  `‹U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}›`;

/** What would hide or reorder text is spelled out, since a reader of code should know that it is there. */
export const readable = (text: string): string =>
  maskKeyShapes(text.replaceAll('\r\n', '\n')).replace(INVISIBLE, codePoint);

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === false || content === null || content === undefined) return '';
  if (typeof content === 'object') return content.map(sourceOf).join('');
  if (typeof content === 'number' || SHORT_AND_PLAIN.test(content)) return String(content);
  return readable(content).replace(/[&<>"']/g, (character) => ENTITIES[character] ?? '');
}

/** HTML or SVG, with every value escaped. Put an attribute's value in double quotes. */
export const html = (parts: TemplateStringsArray, ...values: Content[]): Html =>
  new Markup(parts.reduce((source, part, index) => source + sourceOf(values[index - 1]) + part));

/** Those that exist, with the separator between them. */
export const joined = (items: Content[], separator: Content): Html =>
  html`${items.filter(Boolean).map((item, index) => [index > 0 && separator, item])}`;
