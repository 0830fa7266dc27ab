// Which files and lines can hold a bug.
import { isTestPath } from '../../shared/test-paths';

const OTHER_FOLDER =
  /(^|\/)(\.[^/]+|docs?|documentation|man|examples?|fixtures?|vendor(ed)?|third[_-]?party|node_modules|dist|debian)\//i;
const OTHER_FILE =
  /(^|\/)(\.[^/]+|[A-Z]+|Change[Ll]og|go\.(mod|sum))$|\.(mdx?|rst|txt|adoc|[1-9](\.in)?|po|json|ya?ml|toml|xml|svg|csv|lock|snap|map|spec|min\.js|cmake|am|ac|pyi|rbs|rbi|d\.[cm]?ts)$/;

/** Not a test, a document, a build's settings or someone else's code. */
export const isSource = (path: string): boolean =>
  !isTestPath(path) && !OTHER_FOLDER.test(path) && !OTHER_FILE.test(path);

const DOCUMENT = /(^|\/)(docs?|documentation|man)\/|\.(mdx?|rst|adoc|[1-9](\.in)?|pyi|rbs|rbi|d\.[cm]?ts)$/i;

/** Documents and declarations of types, which nothing runs. */
export const isDescription = (path: string): boolean => DOCUMENT.test(path);

const COMMENT = /^(\/\/|\/\*|\*(\s|\/|$)|#(\s|#|$)|--\s|<!--)/;
const IMPORT = /^(import\b(?!\s*\()|from\s+\S+\s+import\b|#\s*include\b|use\s+[\w:]+::|using\s+[\w.]+;)/;

/** Whoever wrote a comment, an import or a lone bracket did not write the bug. */
export function isCode(line: string): boolean {
  const text = line.trim();
  return /[\p{L}\p{N}]/u.test(text) && !COMMENT.test(text) && !IMPORT.test(text);
}
