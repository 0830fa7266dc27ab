import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Place } from '../core/agent';
import { settingsIn } from '../git/sync';

const FORMAT_KEYS = '^extensions\\.(objectformat|compatobjectformat|refstorage)$';

/**
 * What must stay of a repository's `config` when it is hidden: without it, git cannot read SHA-256 objects or a reftable.
 * Null for any other file, and for a repository that needs none of it.
 */
export function gitFormatOf(path: string, place: Place): string | null {
  if (basename(path) !== 'config' || !existsSync(join(dirname(path), 'HEAD'))) return null;
  const stdout = settingsIn(path, FORMAT_KEYS, place);
  const settings = [...stdout.matchAll(/^extensions\.(\w+) (\w+)$/gm)].map(([, key, value]) => `\t${key} = ${value}\n`);
  return settings.length > 0 ? `[core]\n\trepositoryformatversion = 1\n[extensions]\n${settings.join('')}` : null;
}
