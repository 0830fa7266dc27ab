// What a page leaves out, since it is made to be sent to someone.
import { join } from 'node:path';
import type { Redactor } from '../core/redactor';
import { MASK } from '../core/secrets';
import { HideRule } from '../files/hidden';
import { ENV_FILE } from '../sandbox/hidden-files';

export const WITHHELD = 'its text is left out of this page';

const SAMPLE = /[._-](example|sample|template|dist)$/i;
const KEY_FILE = /(?:^|\/)(?:id_(?:rsa|dsa|ecdsa|ed25519)|\.netrc|\.pgpass|[^/]+\.(?:pem|key))$/;

/** For paths from `root`: what the run hid from its agents, any `.env` file, and any file of keys. */
export function withheldFiles(hide: string[] | undefined, root: string): (path: string) => boolean {
  const hidden = new HideRule(hide ?? [], [root]);
  return (path) =>
    (ENV_FILE.test(path) && !SAMPLE.test(path)) ||
    KEY_FILE.test(path) ||
    path.includes('\0') ||
    hidden.has(join(root, path));
}

/** As many lines as before, also where a key spans several. */
export function maskLines(lines: string[], redactor: Redactor): string[] {
  if (redactor.isEmpty || lines.length === 0) return lines;
  const masked = redactor.text(lines.join('\n')).split('\n');
  if (masked.length === lines.length) return masked;
  const harmless = new Set(masked);
  return lines.map((line) => (harmless.has(line) ? line : MASK));
}
