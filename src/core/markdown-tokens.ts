// Where the lexer misreads what models write, for the terminal and the page alike.
import type { MarkedToken, Token, Tokens } from 'marked';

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
