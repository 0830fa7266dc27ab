// The code that an answer quotes right beside a citation, and whether the file has it there.
import { FENCE, type Mention } from './scan';

const SLACK = 5;
const LONGEST_STRETCH = 300;
const LONGEST_FUNCTION = 1000;
const MAX_QUOTED_ROWS = 40;
const MAX_ROW_LENGTH = 1000;

const QUOTE_AFTER =
  /^\)?(?::|,? ?[—–-]| \(|,? (?:which |where it )?(?:has|reads|says|is|does|contains|shows|calls|uses|sets):?)? ?`([^`]+)`/;
const QUOTE_BEFORE = /(?:^|[\s(*])`([^`]+)`\*{0,2}(?: \((?:see |at |in )?|,? (?:at|in|on) )$/;
/** The code beside such words is what might be there, or what is lacking. */
const NOT_AS_IT_IS =
  /\b(?:chang(?:es?|ing)|modif\w+|edit|extend|refactor|replac\w+|rewrit\w+|fix(?:ed)?|add(?:ing)?|insert|append|put|wrap|use|using|try|set|call|make|switch|update|should|could|would|needs?|must|instead|becomes?|suggest\w*|propos\w+|recommend\w*|consider|after|missing|lacks?|without|no|never|like|e\.g|example|roughly|essentially|effectively|simplified|equivalent|was|previously|old|removed?|prints?|throws?|raises?|outputs?|fails?)\b/i;
/** A heading or a step that opens so makes proposals of the blocks below it. */
const ORDERS = /^[\s#*>\d.)-]{0,12}(?:add|change|replace|modify|insert|update|extend|propos|suggest|(?:the )?fix)/i;
const ORDERS_REACH = 12;
const NOT_SOURCE = /^(?:diff|patch|suggestion|console|shell|sh|bash|te?xt|log|output|mermaid)\b/;
const COMMENT = /^\s*(?:\/\/|\/?\*|#|--|<!--)/;
const ELISION = /\.{3}|…|\*{3}/;
const TOKEN = /[\p{L}\p{N}_$]+|[<>=!&|+-]+|[^\s;,'"`{}]/gu;

const tokensOf = (code: string): string[] => code.match(TOKEN) ?? [];
const prose = (text: string): string => text.replace(/`[^`]*`|\S{0,200}[/\\]\S*/g, '');
const lastSentence = (text: string): string =>
  prose(text)
    .split(/[.!?] /)
    .at(-1) ?? '';

/** A name, a path, a command or a value describes the code, and is no quotation of it. */
const isCode = (text: string): boolean =>
  /\w\(.*\)|\s[<>=!+*/%&|:?-]{1,3}\s|\w=\S|;$|^(?:return|throw|raise|await|import|if) /.test(text) &&
  !/^-|^[A-Z_]+=\S*$|^O\(|Error: |\.\w+:\d/.test(text);

function inlineQuote({ before, after }: Mention): string[] {
  const leading = QUOTE_BEFORE.exec(before)?.[1];
  // In "`f()` at a.ts:3 calls `g()`", the verb speaks of `f`, whose body may be anywhere.
  const following = leading && /^\)?,? \w/.test(after) ? null : QUOTE_AFTER.exec(after);
  const quote = following?.[1] ?? leading;
  if (!quote || !isCode(quote)) return [];
  const rest = prose(after.slice(following?.[0].length ?? 0));
  const isWished = /^\)? (?:would|instead|is missing|fixes)/.test(rest) || NOT_AS_IT_IS.test(lastSentence(before));
  return isWished ? [] : [quote];
}

function rowsOfBlock(rows: string[], from: number): string[] {
  const block = rows.slice(from, from + MAX_QUOTED_ROWS).map((row) => row.slice(0, MAX_ROW_LENGTH));
  const end = block.findIndex((row, index) => FENCE.test(row) || (index > 0 && /^\s*(?:\/\/|#) \S+:\d/.test(row)));
  return block
    .slice(0, end < 0 ? undefined : end)
    .map((row) => row.replace(/^[\s>]*(?:\d+(?:[:|→\t]| [ |]))?/, '').replace(/\s(?:\/\/|#|←|<--) .*/, ''))
    .filter((row) => !COMMENT.test(row) && /\w/.test(row));
}

/** A block that the citation's sentence leads into, or that has the citation as its opening comment. */
function blockQuote({ row, before, after, inBlock }: Mention, rows: string[]): string[] {
  const at = (index: number): string => rows[index]?.slice(0, MAX_ROW_LENGTH) ?? '';
  const opening = inBlock ? row - 1 : row + (at(row + 1).trim() === '' ? 2 : 1);
  const language = FENCE.exec(at(opening))?.[2];
  if (language === undefined || NOT_SOURCE.test(language.trim())) return [];
  const leadsIn = inBlock ? COMMENT.test(before) : /^\)?(?:[ ,][\w ]{1,30})?[:*\s]*$/.test(after);
  const words = inBlock ? `${at(row - 2) || at(row - 3)} ${before}` : before;
  if (!leadsIn || /\.\w+:\d/.test(lastSentence(before)) || NOT_AS_IT_IS.test(prose(`${words} ${after}`))) return [];
  if (rows.slice(Math.max(0, row - ORDERS_REACH), row).some((above) => ORDERS.test(above))) return [];
  return rowsOfBlock(rows, (inBlock ? row : opening) + 1);
}

/** Its rows. Empty if nothing is quoted. */
export function quoteBeside(mention: Mention, rows: string[]): string[] {
  if (mention.isOneOfList) return [];
  const inline = mention.inBlock ? [] : inlineQuote(mention);
  return inline.length > 0 ? inline : blockQuote(mention, rows);
}

/** In order and close together: a quotation often leaves out a type or an argument. */
function holds(code: string[], wanted: string[]): boolean {
  const reach = wanted.length * 2 + 2;
  return (
    wanted.length === 0 ||
    code.some((first, start) => {
      if (first !== wanted[0]) return false;
      let matched = 0;
      for (const token of code.slice(start, start + reach)) if (token === wanted[matched]) matched++;
      return matched === wanted.length;
    })
  );
}

/** The cited lines, a few around them, and the body of whatever they open. */
function stretchAt(lines: string[], { line, endLine }: Mention, quoted: number): string[] {
  const depth = (index: number): number => lines[index]?.search(/\S/) ?? 0;
  const limit = Math.min(lines.length, line + LONGEST_STRETCH);
  let end = line;
  while (end < limit && (depth(end) < 0 || depth(end) > depth(line - 1) || /^\s*[{)]/.test(lines[end] ?? ''))) end++;
  return lines.slice(Math.max(0, line - 1 - SLACK - quoted), Math.max(end, endLine) + SLACK + 2 * quoted);
}

export function isQuotedRightly(quote: string[], lines: string[], mention: Mention): boolean {
  if (quote.length === 0) return true;
  // Such as `Cache.get(key)`, which names a function that the line may be anywhere in.
  const name =
    quote.length === 1 && /^[\w$.:#]*?([\w$]+)\((?:\.{3}|…|[a-z_]\w*(?:, [a-z_]\w*)*)?\)$/.exec(quote[0] ?? '')?.[1];
  if (name)
    return lines
      .slice(Math.max(0, mention.line - LONGEST_FUNCTION), mention.line + LONGEST_FUNCTION)
      .some((text) => text.includes(name));
  const stretch = stretchAt(lines, mention, quote.length - 1);
  // Generated code, or a range so wide that it points at nothing.
  if (stretch.length > 2 * LONGEST_STRETCH || stretch.some(({ length }) => length > MAX_ROW_LENGTH)) return true;
  const code = tokensOf(stretch.join('\n'));
  const found = quote.filter((row) => row.split(ELISION).every((part) => holds(code, tokensOf(part))));
  return found.length * 2 > quote.length;
}
