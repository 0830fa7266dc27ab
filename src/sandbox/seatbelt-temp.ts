// Apple's mktemp, Foundation and the JDK ignore TMPDIR, and ask the system for the user's temporary folder.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { shellQuoted } from '../core/text';
import { findExecutable } from '../process/which';

/** Where Apple's git and compilers look up their real places. Without it, each start searches again. */
export const TOOL_CACHE = 'xcrun_db';

export interface OwnTemp {
  path: string;
  /** It, and its like in the user's folder for caches. */
  folders: string[];
  env: Record<string, string>;
}

export function userTempFolder(): string {
  const { stdout } = spawnSync('/usr/bin/getconf', ['DARWIN_USER_TEMP_DIR'], {
    env: {},
    encoding: 'utf8',
    timeout: 5000,
  });
  return stdout?.trim() || '/tmp';
}

/** The system adds the variable's value to its answer. The name is short, since a socket's path has at most 103 bytes. */
export function makeOwnTemp(userTemp: string): OwnTemp {
  const path = mkdtempSync(join(userTemp, 'ca'));
  const name = basename(path);
  const caches = basename(userTemp) === 'T' ? [join(dirname(userTemp), 'C', name)] : [];
  for (const folder of caches) mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (existsSync(join(userTemp, TOOL_CACHE))) copyFileSync(join(userTemp, TOOL_CACHE), join(path, TOOL_CACHE));
  return { path, folders: [path, ...caches], env: { DIRHELPER_USER_DIR_SUFFIX: name } };
}

/** Apple does not document that variable, so the commonest caller also gets a template, which every mktemp obeys. */
export function pathWithOwnMktemp({ path }: OwnTemp, env: NodeJS.ProcessEnv): string {
  const real = findExecutable('mktemp', env);
  if (!real) return env.PATH ?? '';
  const script = `#!/bin/sh
case "$*" in '' | -[dqu] | -[dqu][dqu] | -[dqu]' '-[dqu]) set -- "$@" "\${TMPDIR%/}/tmp.XXXXXXXXXX" ;; esac
exec ${shellQuoted(real)} "$@"
`;
  const folder = join(path, '.bin');
  mkdirSync(folder, { recursive: true });
  // The call may have left a link there.
  if (!existsSync(join(folder, 'mktemp'))) writeFileSync(join(folder, 'mktemp'), script, { mode: 0o755, flag: 'wx' });
  return [folder, env.PATH].join(delimiter);
}
