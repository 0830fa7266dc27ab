import { existsSync } from 'node:fs';
import { devNull } from 'node:os';
import { join, resolve } from 'node:path';
import { listFolder } from '../files/folders';
import type { PrivateCopy } from './copy';
import type { Git } from './git';

/** What git resolves a submodule's relative URL against, without any password or token. */
async function remoteUrl(origin: Git): Promise<string> {
  const branch = await origin.line(['symbolic-ref', '--short', '--quiet', 'HEAD']);
  const remote = (branch && (await origin.line(['config', `branch.${branch}.remote`]))) ?? 'origin';
  const url = (await origin.line(['config', `remote.${remote}.url`])) ?? '.';
  return url.includes(':') ? url.replace(/^(https?:\/\/)[^/]*@/i, '$1') : resolve(origin.directory, url);
}

/** Lets `git submodule update --init` work in the copy: it fetches the missing ones, and leaves the copied ones. */
export async function configureSubmodules(copy: PrivateCopy, origin: Git): Promise<void> {
  const top = copy.git.directory;
  if (!existsSync(join(top, '.gitmodules'))) return;
  await copy.run(['config', 'remote.origin.url', await remoteUrl(origin)]);
  await copy.run(['config', 'remote.origin.pushurl', devNull]);
  const { stdout } = await copy.git.attempt([
    'config',
    '-z',
    '-f',
    '.gitmodules',
    '--get-regexp',
    '^submodule\\..*\\.path$',
  ]);
  for (const [, name, path = ''] of stdout.toString().matchAll(/([^\0\n]*)\.path\n([^\0]*)\0/g))
    if (listFolder(join(top, path)).length > 0) await copy.run(['config', `${name}.update`, 'none']);
}
