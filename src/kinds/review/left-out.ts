import { join } from 'node:path';
import { HideRule } from '../../files/hidden';
import { createSkipRule, type SkipRule } from './change/skip';
import type { ReviewSpec } from './saved';

/** Which files are left out by their names. Every way of getting a change goes by this. */
export function rulesForFiles(
  scope: NonNullable<ReviewSpec['scope']>,
  hide: string[] | undefined,
  root: string,
): { skipRule: SkipRule; isHidden(path: string): boolean } {
  const [byName, hidden] = [createSkipRule(scope), new HideRule(hide ?? [], [root])];
  const isHidden = (path: string): boolean => hidden.has(join(root, path));
  return { isHidden, skipRule: (path) => byName(path) ?? (isHidden(path) ? 'hidden' : null) };
}
