// What a program does, without its comments, docstrings, type annotations and layout. It is a rough reading that needs no
// parser, and what it does not recognise counts as code.

export interface Token {
  text: string;
  /** Where it starts and ends, counted from 1. */
  line: number;
  endLine: number;
}

const QUOTED = /"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?/;
const WORD_OR_SIGN = /[\p{L}\p{N}_$]+|->|\n[ \t]*|\S/u;
const HASH_COMMENT = /(?<!\S)#.*/;
const SLASH_COMMENT = /(?<!\\)(?:\/\/.*|\/\*[\s\S]*?(?:\*\/|$))/;
const TRIPLE_QUOTED = /[rRuU]?(?:"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$))/;
const BACKTICKED = /`(?:\\.|[^`\\])*`?/;

/** Its first group is a comment. */
const lexer = (comment: RegExp, ...strings: RegExp[]): RegExp =>
  new RegExp(
    [`(${comment.source})`, ...[...strings, QUOTED, WORD_OR_SIGN].map(({ source }) => source)].join('|'),
    'gu',
  );

export const PYTHON = /\.pyw?$/;
const TYPESCRIPT = /\.[cm]?tsx?$/;
const LEXERS: [RegExp, RegExp][] = [
  [PYTHON, lexer(HASH_COMMENT, TRIPLE_QUOTED)],
  [/\.(rb|sh|bash|pl|pm|exs?)$/, lexer(HASH_COMMENT)],
  [/\.([cm]?[jt]sx?|go)$/, lexer(SLASH_COMMENT, BACKTICKED)],
  [/\.([ch](pp|xx)?|cc|cs|java|kts?|rs|swift|scala|php|dart|zig)$/, lexer(SLASH_COMMENT)],
];
const ANY_LANGUAGE = lexer(/(?!)/);

const isBreak = (text = '\n'): boolean => text.startsWith('\n');
const depthChange = (text: string): number => (/^[([{]$/.test(text) ? 1 : /^[)\]}]$/.test(text) ? -1 : 0);

function scan(path: string, source: string): Token[] {
  const tokens: Token[] = [];
  let line = 1;
  for (const [text, comment] of source.matchAll(LEXERS.find(([name]) => name.test(path))?.[1] ?? ANY_LANGUAGE)) {
    const endLine = text.includes('\n') ? line + text.split('\n').length - 1 : line;
    if (comment === undefined) tokens.push({ text, line, endLine });
    line = endLine;
  }
  return tokens;
}

const PYTHON_BLOCK = /^(else|try|except|finally)$/;
const TARGET = /^[\p{L}_][\p{L}\p{N}_.]*$/u;

/** `head` is the statement so far. */
function startsAnnotation(text: string, head: string[], depth: number): boolean {
  if (head[0] === 'def' || head[1] === 'def') return depth === 0 ? text === '->' : depth === 1 && text === ':';
  const isName = (): boolean => head.every((word, at) => (at % 2 ? word === '.' : TARGET.test(word)));
  return text === ':' && depth === 0 && !PYTHON_BLOCK.test(head[0] ?? 'else') && isName();
}

/** Of the line breaks it keeps the one before each statement, whose indentation has a meaning. */
function pythonCode(tokens: Token[]): Token[] {
  const kept: Token[] = [];
  let [depth, head]: [number, string[]] = [0, []];
  let annotationDepth: number | undefined;
  let indentation: Token | undefined;
  for (const [at, token] of tokens.entries()) {
    const { text } = token;
    if (isBreak(text)) {
      if (depth <= 0) [head, annotationDepth, indentation] = [[], undefined, { ...token, line: token.endLine }];
      continue;
    }
    if (head.length === 0 && /^\w?("""|''')/.test(text) && isBreak(tokens[at + 1]?.text)) continue;
    if (depth === annotationDepth && /^[,=:)]$/.test(text)) annotationDepth = undefined;
    else if (annotationDepth === undefined && startsAnnotation(text, head, depth)) annotationDepth = depth;
    depth += depthChange(text);
    if (annotationDepth !== undefined) continue;
    if (head.length === 0 && indentation && kept.length > 0) kept.push(indentation);
    head.push(text);
    kept.push(token);
  }
  return kept;
}

const PLAIN_TYPE = /^(string|number|boolean|bigint|any|unknown|void|never)$/;

/** Only annotations that start with a built-in type, since any other could be an object's value. */
function withoutPlainTypes(tokens: Token[]): Token[] {
  let isInType = false;
  return tokens.filter(({ text }, at) => {
    if (/^(:|as)$/.test(text) && PLAIN_TYPE.test(tokens[at + 1]?.text ?? '')) isInType = true;
    else isInType &&= PLAIN_TYPE.test(text) || /^[|[]$/.test(text) || /^[|[]$/.test(tokens[at - 1]?.text ?? '');
    return !isInType;
  });
}

export function codeTokens(path: string, source: string): Token[] {
  const tokens = scan(path, source);
  if (PYTHON.test(path)) return pythonCode(tokens);
  const code = tokens.filter(({ text }) => !isBreak(text));
  return TYPESCRIPT.test(path) ? withoutPlainTypes(code) : code;
}

/** Formatters differ on quotes, and on a comma before a closing bracket. */
const spelling = (tokens: Token[]): string =>
  tokens
    .filter(({ text }, at) => text !== ',' || depthChange(tokens[at + 1]?.text ?? '') >= 0)
    .map(({ text }) => text.replace(/^'(.*)'$/, '"$1"'))
    .join('\0');

export const doTheSame = (one: Token[], other: Token[]): boolean => spelling(one) === spelling(other);

export const linesWith = (tokens: Token[]): Set<number> =>
  new Set(tokens.flatMap(({ line, endLine }) => Array.from({ length: endLine - line + 1 }, (_, at) => line + at)));
