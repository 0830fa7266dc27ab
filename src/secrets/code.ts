// A secret file is settings and keys. One that has more could be run, and nobody would have read it.
import { isEnvName } from './names';

const RUNS_SOMETHING = /^#!|\$\(|`|\|\s*\w*sh\b/;
const CALL = /\w\s?\(.*\)|\w\($|=>/;
const QUOTED = /"(?:[^"\\]|\\.)*"|'[^']*'/g;
/** An assignment, or a line of a value that spans several. */
const ENV_LINE = /^(?:export\s+|set\s+)?[\w.-]+\s*[=:]|^[\w+/=-]*["']?$|^-----|^["{}[\]]/;

export function isCodeLine(path: string, text: string): boolean {
  const line = text
    .slice(0, 2000)
    .replace(/^\ufeff/, '')
    .trim();
  if (/^#(?!!)/.test(line)) return false;
  const bare = line.replace(QUOTED, '""').replace(/\s#.*/, '');
  return (
    RUNS_SOMETHING.test(line.replace(/'[^']*'/g, '')) || CALL.test(bare) || (isEnvName(path) && !ENV_LINE.test(line))
  );
}
