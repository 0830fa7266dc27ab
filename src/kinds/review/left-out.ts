import { join } from 'node:path';
import { HIDDEN, SecretFiles } from '../../secrets/files';
import { createSkipRule, type FileRules } from './change/skip';
import type { ReviewSpec } from './saved';

/** Which files are left out by their names. Every way of getting a change goes by this. */
export function rulesForFiles(
  scope: NonNullable<ReviewSpec['scope']>,
  hide: string[] | undefined,
  root: string,
): FileRules {
  const [byName, secrets] = [createSkipRule(scope), new SecretFiles(hide, [root])];
  return { secrets, skipRule: (path) => byName(path) ?? (secrets.isHidden(join(root, path)) ? HIDDEN : null) };
}
