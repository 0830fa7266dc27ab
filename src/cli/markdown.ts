import type { ChalkInstance } from 'chalk';
import type { MarkedToken, Token, Tokens } from 'marked';
import stringWidth from 'string-width';
import { dropsCells, isLiteral, known, lexMarkdown } from '../core/markdown-tokens';
import { withoutControls } from '../core/text';
import { MAX_MEASURED_LENGTH, wrapText } from '../core/wrap';

const MAX_WIDTH = 100;
/** Beyond this, nobody reads it on a terminal, and parsing would be felt. */
const MAX_LENGTH = 200_000;

const indent = (text: string, first: string, rest = first): string =>
  text
    .split('\n')
    .map((line, index) => ((index === 0 ? first : rest) + line).trimEnd())
    .join('\n');

class Renderer {
  constructor(private readonly paint: ChalkInstance) {}

  blocks(tokens: Token[], width: number, separator = '\n\n'): string {
    return known(tokens)
      .filter(({ type }) => type !== 'space' && type !== 'checkbox')
      .map((token) => this.block(token, Math.max(width, 20)))
      .join(separator);
  }

  private block(token: MarkedToken, width: number): string {
    const { paint } = this;
    const wrap = (text: string): string => wrapText(text, width);
    switch (token.type) {
      case 'heading':
        return wrap(paint.level ? paint.bold.cyan(this.inline(token.tokens)) : token.raw.trim());
      case 'paragraph':
      case 'text':
        return wrap(token.tokens ? this.inline(token.tokens) : token.text);
      case 'code':
        return indent(paint.yellow(token.text), '    ');
      case 'blockquote':
        return indent(this.blocks(token.tokens, width - 2), paint.dim('│ '));
      case 'list':
        return this.list(token, width);
      case 'table':
        return dropsCells(token) ? token.raw.trimEnd() : this.table(token, width);
      case 'hr':
        return paint.dim('─'.repeat(Math.min(width, 40)));
      default:
        return token.raw.trimEnd();
    }
  }

  private list({ items, ordered, loose }: Tokens.List, width: number): string {
    const gap = loose ? '\n\n' : '\n';
    return items
      .map((item) => {
        const box = item.task ? (item.checked ? '[x] ' : '[ ] ') : '';
        const marker = (ordered ? `${Number.parseInt(item.raw, 10)}. ` : '• ') + box;
        return indent(this.blocks(item.tokens, width - marker.length, gap), marker, ' '.repeat(marker.length));
      })
      .join(gap);
  }

  private table({ header, rows }: Tokens.Table, width: number): string {
    const titles = header.map((cell) => this.paint.bold(this.inline(cell.tokens)));
    const body = rows.map((row) => row.map((cell) => this.inline(cell.tokens)));
    const widths = titles.map((_, column) =>
      Math.max(...[titles, ...body].map((row) => stringWidth(row[column] ?? ''))),
    );
    if (widths.reduce((sum, each) => sum + each + 2, -2) > width) {
      return body
        .map((row) => wrapText(row.map((cell, column) => `${titles[column]}: ${cell}`).join('\n'), width))
        .join('\n\n');
    }
    const line = (row: string[]): string =>
      row
        .map((cell, column) => cell + ' '.repeat((widths[column] ?? 0) - stringWidth(cell)))
        .join('  ')
        .trimEnd();
    return [titles, widths.map((each) => this.paint.dim('─'.repeat(each))), ...body].map(line).join('\n');
  }

  private inline(tokens: Token[]): string {
    return known(tokens)
      .map((token, index) => (isLiteral(token, tokens[index - 1]) ? token.raw : this.span(token)))
      .join('');
  }

  private span(token: MarkedToken): string {
    const { paint } = this;
    // Without colour, the marks are all that shows emphasis or code.
    if (!paint.level) return token.type === 'escape' ? token.text : token.raw;
    switch (token.type) {
      case 'strong':
        return paint.bold(this.inline(token.tokens));
      case 'em':
        return paint.italic(this.inline(token.tokens));
      case 'codespan':
        return paint.yellow(token.text);
      case 'link':
        return token.raw.startsWith('[') ? `${this.inline(token.tokens)} (${paint.underline(token.href)})` : token.raw;
      case 'escape':
        return token.text;
      case 'checkbox':
        return '';
      default:
        return token.raw;
    }
  }
}

const isWorthParsing = (text: string): boolean =>
  text.length <= MAX_LENGTH && text.split('\n').every((line) => line.length <= MAX_MEASURED_LENGTH * 2);

/** Markdown as it reads well on a terminal. The only control sequences in it are our colours. */
export function renderMarkdown(markdown: string, paint: ChalkInstance, width: number): string {
  const text = withoutControls(markdown);
  try {
    if (isWorthParsing(text)) return new Renderer(paint).blocks(lexMarkdown(text), Math.min(width, MAX_WIDTH));
  } catch {
    // Nested too deeply to parse: it is shown as it is.
  }
  return text;
}
