import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Place } from '../core/agent';
import { homeFolder, realPathIfThere, repositoryTop } from '../files/folders';
import { readOpening } from '../files/opening';
import { findExecutable } from '../process/which';

const MAX_LINK_BYTES = 4096;
const MAY_NAME_PROGRAMS = /\[\s*(filter|diff|gpg|merge|hook|include)|hookspath|worktreeconfig/i;

function mentionsPrograms(path: string): boolean {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats !== undefined && (!stats.isFile() || MAY_NAME_PROGRAMS.test(readFileSync(path, 'latin1')));
  } catch {
    return true;
  }
}

/** A submodule's `.git` is a file that names the folder. */
function gitFolder(top: string): string {
  const path = join(top, '.git');
  const named = /^gitdir: (.+)\n$/.exec(readOpening(path, MAX_LINK_BYTES) ?? '')?.[1];
  return named ? resolve(realPathIfThere(top) ?? top, named) : path;
}

/** A look at the usual files, which spares most calls a start of git. */
export function mayNamePrograms({ cwd, env }: Place): boolean {
  if (Object.keys(env).some((name) => /^GIT_(CONFIG_(?!NOSYSTEM)|DIR$|COMMON_DIR$)/.test(name))) return true;
  // Elsewhere the system's file lies wherever git was installed.
  if (process.platform !== 'linux') return true;
  const top = repositoryTop(cwd);
  const own = top ? [join(gitFolder(top), 'config')] : [];
  // A worktree keeps its configuration elsewhere.
  if (!own.every((path) => existsSync(path) && !existsSync(join(path, '../commondir')))) return true;
  const home = homeFolder(env);
  const xdgConfig = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'git/config');
  const besideGit = join(findExecutable('git', env) ?? '/', '../../etc/gitconfig');
  return [...own, join(home, '.gitconfig'), xdgConfig, '/etc/gitconfig', besideGit].some((path) =>
    mentionsPrograms(path),
  );
}
