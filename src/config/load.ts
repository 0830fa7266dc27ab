import { existsSync } from 'node:fs';
import { decodeText } from '../files/decode-text';
import { defaultConfigPath, resolvePath } from '../files/paths';
import { readBytes } from '../files/read';
import { cacheConfig, cachedConfig } from './cache';
import type { Config } from './config';

/** Room for thousands of profiles. Checking YAML takes more than linear time. */
export const MAX_CONFIG_BYTES = 256 * 1024;

/** Never looks in the working directory: the code under review does not configure its reviewer. */
export async function loadConfig(option: string | undefined, warn: (message: string) => void): Promise<Config> {
  const named = option ?? (process.env.CLI_AGENTS_CONFIG || undefined);
  const path = named === undefined ? defaultConfigPath() : resolvePath(named);
  if (named === undefined && !existsSync(path)) return { path, exists: false, defaults: {}, profiles: new Map() };
  const what = 'The configuration file';
  const text = decodeText(await readBytes(path, what, { warn }, MAX_CONFIG_BYTES), `${what} ${path}`, warn);
  return (
    cachedConfig(text, path) ??
    (await import('./parse-config')).parseConfig(text, path, (data) => cacheConfig(text, path, data))
  );
}
