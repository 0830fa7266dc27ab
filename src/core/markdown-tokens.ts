// Where the lexer misreads what models write, for the terminal and the page alike.
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';

// Noncharacters, which stand in while the lexer reads. It takes them for letters.
const STAR = '\ufdd0';
const BACKSLASH = '\ufdd1';

const WINDOWS_PATH = /(?:\b[a-z]:|%|^\W{0,4}[.~])\\|\\\\\w|\w\\(?:[\p{L}\d]|\.[a-z]|\*[.*\\]|__\w+__)/iu;
/** As in src/*.js, test_*.py and Python's arguments. */
const LITERAL_STARS =
  /(?<=[/\ufdd1])\*\*?(?=[/\ufdd1]|\.[\w{*])|(?<!\*)\*(?=\.[\w{*]|args\b)|\*\*(?=kwargs\b|\/\*[.\w](?!\*))/g;
const LEADING_GLOB = /(?<=^[("'[]?)\*\*?(?=\/)/;
const TRAILING_GLOB = /(?<=[/\ufdd1])\*\*?(?=[)"'\].,;:]*$)/;

function shielded(word: string): string {
  if (!/[*\\]/.test(word)) return word;
  const hide = (stars: string): string => STAR.repeat(stars.length);
  // In a table, a backslash keeps a bar in its cell.
  const path = WINDOWS_PATH.test(word) ? word.replace(/\\(?!\|)/g, BACKSLASH) : word;
  const inner = path.replace(LITERAL_STARS, hide);
  const isEmphasized = /^\W?\*+[^*/]/.test(inner) || /[^*/\ufdd1]\*{1,3}\W?$/.test(inner);
  return isEmphasized ? inner : inner.replace(LEADING_GLOB, hide).replace(TRAILING_GLOB, hide);
}

function restore(node: object): void {
  for (const [key, value] of Object.entries(node)) {
    if (typeof value === 'string') Reflect.set(node, key, value.replaceAll(STAR, '*').replaceAll(BACKSLASH, '\\'));
    else if (value && typeof value === 'object') restore(value);
  }
}

/** Globs, `**kwargs` and Windows paths keep their characters, which Markdown would take for emphasis and escapes. */
export function lexMarkdown(given: string, { breaks = false } = {}): Token[] {
  const text = given.replace(/[\ufdd0\ufdd1]/g, '\ufffd');
  const safe = text.replace(/\S+/g, shielded);
  const tokens = Lexer.lex(safe, { gfm: true, breaks });
  if (safe !== text) restore(tokens);
  return tokens;
}

/** Without extensions, the lexer yields only its own tokens. */
export const known = (tokens: Token[] = []): MarkedToken[] => tokens as MarkedToken[];

/** The lexer drops the cells beyond the header's, as when a `|` in code is not escaped. */
export const dropsCells = ({ raw, header }: Tokens.Table): boolean =>
  raw.split('\n').some(
    (row) =>
      row
        .trim()
        .replace(/^\||\|$/g, '')
        .split(/(?<!\\)\|/).length > header.length,
  );

/** Not emphasis: stars straight after a word, as in 2*a*b, and underscores, as in __init__.py. */
export const isLiteral = ({ type, raw }: Token, before: Token | undefined): boolean =>
  (type === 'em' || type === 'strong') && (raw.startsWith('_') || /[\w)]/.test(before?.raw.slice(-1) ?? ''));
