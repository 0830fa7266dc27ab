import { existsSync } from 'node:fs';
import { devNull } from 'node:os';
import { join, resolve } from 'node:path';
import { listFolder } from '../files/folders';
import type { Git } from './run';
import { gitLine, gitOutput, tryGit } from './run';

/** What git resolves a submodule's relative URL against, without any password or token. */
async function remoteUrl(origin: Git): Promise<string> {
  const branch = await gitLine(origin, ['symbolic-ref', '--short', '--quiet', 'HEAD']);
  const remote = (branch && (await gitLine(origin, ['config', `branch.${branch}.remote`]))) ?? 'origin';
  const url = (await gitLine(origin, ['config', `remote.${remote}.url`])) ?? '.';
  return url.includes(':') ? url.replace(/^(https?:\/\/)[^/]*@/i, '$1') : resolve(origin.directory, url);
}

/** Lets `git submodule update --init` work in the copy: it fetches the missing ones, and leaves the copied ones. */
export async function configureSubmodules(copy: Git, origin: Git): Promise<void> {
  const top = copy.directory;
  if (!existsSync(join(top, '.gitmodules'))) return;
  await gitOutput(copy, ['config', 'remote.origin.url', await remoteUrl(origin)]);
  await gitOutput(copy, ['config', 'remote.origin.pushurl', devNull]);
  const { stdout } = await tryGit(copy, [
    'config',
    '-z',
    '-f',
    '.gitmodules',
    '--get-regexp',
    '^submodule\\..*\\.path$',
  ]);
  for (const [, name, path = ''] of stdout.toString().matchAll(/([^\0\n]*)\.path\n([^\0]*)\0/g))
    if (listFolder(join(top, path)).length > 0) await gitOutput(copy, ['config', `${name}.update`, 'none']);
}
