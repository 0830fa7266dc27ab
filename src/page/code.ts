import { type Content, type Html, html, readable } from './html';
import { highlighter } from './languages';
import { ifQuick } from './patience';

const MAX_LENGTH = 300_000;
/** A longer line is generated, and slow to parse. */
const LONG_LINE = /^[^\n]{1000}/m;
const CHARACTERS: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#x27;': "'" };

/** By its ending, or by its whole name, as for a Makefile. */
export const languageOf = (path: string): string => path.split(/[./]/).at(-1) ?? '';

/** The library's markup is taken apart and set anew, so that no span crosses a line and nothing bypasses `html`. */
function linesOf(markup: string): Content[] {
  const lines: Content[][] = [[]];
  const scopes: string[] = [];
  for (const [token, scope] of markup.matchAll(/<span class="(?:hljs-)?([^" ]*)[^>]*>|<\/span>|\n|[^<\n]+/g)) {
    if (scope !== undefined) scopes.push(scope);
    else if (token === '</span>') scopes.pop();
    else if (token === '\n') lines.push([]);
    else {
      const text = token.replace(/&[#\w]+;/g, (entity) => CHARACTERS[entity] ?? entity);
      lines.at(-1)?.push(scopes.length > 0 ? html`<span class="t-${scopes.at(-1)}">${text}</span>` : text);
    }
  }
  return lines;
}

/** One for each line of the code. */
export function highlightLines(given: string, language: string): Content[] {
  const code = readable(given);
  const isKnown = highlighter.getLanguage(language) && code.length <= MAX_LENGTH && !LONG_LINE.test(code);
  const markup = isKnown && ifQuick(code, () => highlighter.highlight(code, { language, ignoreIllegals: true }).value);
  return markup ? linesOf(markup) : code.split('\n');
}

export const codeBlock = (code: string, language = ''): Html =>
  html`<pre><code>${highlightLines(code, language).map((line, index) => [index > 0 && '\n', line])}</code></pre>`;
