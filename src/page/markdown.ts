// Someone else's Markdown. It is set from the lexer's tokens through `html`, so none of it can become markup.
import type { MarkedToken, Token, Tokens } from 'marked';
import { dropsCells, isLiteral, known, lexMarkdown } from '../core/markdown-tokens';
import { codeBlock } from './code';
import { direction } from './direction';
import { type Content, type Html, html, readable } from './html';
import { plainText } from './parts';
import { ifQuick } from './patience';

/** Changes the words, but never code. */
export type Reword = (words: string) => Content;

/** Only the address itself is a link, so that its words cannot disguise where it leads. */
function address(href: string): Content {
  const url = URL.canParse(href) ? new URL(href) : undefined;
  const isPlain = url && /^https?:$/.test(url.protocol) && !url.username && !url.password;
  return isPlain ? html`<a href="${url.href}" rel="noopener noreferrer">${url.href}</a>` : href;
}

class Renderer {
  constructor(private readonly reword: Reword) {}

  /** What is nested runs the way of its block. */
  blocks(tokens: Token[]): Content {
    return known(tokens).map((token) => this.one(token, direction(token.raw)));
  }

  private all(tokens: Token[] | undefined): Content {
    return known(tokens).map((token, index, all) => (isLiteral(token, all[index - 1]) ? token.raw : this.one(token)));
  }

  private one(token: MarkedToken, dir?: Content): Content {
    switch (token.type) {
      case 'heading':
        // Below the page's own, so that none can pose as one of them.
        return token.depth <= 2
          ? html`<h4${dir}>${this.all(token.tokens)}</h4>`
          : html`<h5${dir}>${this.all(token.tokens)}</h5>`;
      case 'paragraph':
        return html`<p${dir}>${this.all(token.tokens)}</p>`;
      case 'text':
        return token.tokens ? this.all(token.tokens) : this.reword(token.raw);
      case 'code':
        return codeBlock(token.text, token.lang?.split(/\s/)[0]);
      case 'blockquote':
        return html`<blockquote${dir}>${this.all(token.tokens)}</blockquote>`;
      case 'list':
        return this.list(token, dir);
      case 'checkbox':
        return token.checked ? '☑ ' : '☐ ';
      case 'table':
        return dropsCells(token) ? codeBlock(token.raw.trimEnd()) : this.table(token, dir);
      case 'hr':
        return html`<hr>`;
      case 'br':
        return html`<br>`;
      case 'strong':
        return html`<strong>${this.all(token.tokens)}</strong>`;
      case 'em':
        return html`<em>${this.all(token.tokens)}</em>`;
      case 'del':
        // A single tilde means "about", or a home folder.
        return token.raw.startsWith('~~') ? html`<del>${this.all(token.tokens)}</del>` : token.raw;
      case 'codespan':
        return html`<code>${token.text}</code>`;
      case 'escape':
        return token.text;
      case 'link':
        if (token.raw.startsWith('[')) return [this.all(token.tokens), ' (', address(token.href), ')'];
        return token.text === token.href ? address(token.href) : token.raw;
      case 'html':
        return token.block ? plainText(token.raw.trimEnd()) : token.raw;
      case 'def':
        return plainText(token.raw.trimEnd());
      default:
        return token.raw;
    }
  }

  private list({ items, ordered, start }: Tokens.List, dir: Content): Html {
    const entries = items.map((item) => html`<li>${this.all(item.tokens)}</li>`);
    return ordered ? html`<ol start="${start}"${dir}>${entries}</ol>` : html`<ul${dir}>${entries}</ul>`;
  }

  private table({ header, rows }: Tokens.Table, dir: Content): Html {
    const titles = header.map(({ tokens, align }) => html`<th class="${align}">${this.all(tokens)}</th>`);
    const body = rows.map(
      (row) => html`<tr>${row.map(({ tokens, align }) => html`<td class="${align}">${this.all(tokens)}</td>`)}</tr>`,
    );
    return html`<div class="scroller" tabindex="0"${dir}><table><thead><tr>${titles}</tr></thead><tbody>${body}</tbody></table></div>`;
  }
}

/** What cannot be parsed is shown as it was written. */
export function markdown(
  given: string | null | undefined,
  reword: Reword = String,
  arrange = (blocks: Token[]): Token[] => blocks,
): Html | false {
  const text = readable(given ?? '').trim();
  if (text === '') return false;
  const tokens = ifQuick(text, () => lexMarkdown(text, { breaks: true }));
  try {
    if (tokens) return html`<div class="prose">${new Renderer(reword).blocks(arrange(tokens))}</div>`;
  } catch {
    // Nested too deeply.
  }
  return plainText(text);
}
