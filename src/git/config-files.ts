import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Place } from '../core/agent';
import { homeFolder, repositoryTop } from '../files/folders';
import { findExecutable } from '../process/which';

const MAY_NAME_PROGRAMS = /\[\s*(filter|diff|gpg|merge|hook|include)|hookspath|worktreeconfig/i;

function mentionsPrograms(path: string): boolean {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats !== undefined && (!stats.isFile() || MAY_NAME_PROGRAMS.test(readFileSync(path, 'latin1')));
  } catch {
    return true;
  }
}

/** A look at the usual files, which spares most calls a start of git. */
export function mayNamePrograms({ cwd, env }: Place): boolean {
  if (Object.keys(env).some((name) => /^GIT_(CONFIG_(?!NOSYSTEM)|DIR$|COMMON_DIR$)/.test(name))) return true;
  // Elsewhere the system's file lies wherever git was installed.
  if (process.platform !== 'linux') return true;
  const top = repositoryTop(cwd);
  const own = top ? [join(top, '.git', 'config')] : [];
  // A worktree or a submodule keeps its configuration elsewhere.
  if (!own.every(existsSync)) return true;
  const home = homeFolder(env);
  const xdgConfig = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'git/config');
  const besideGit = join(findExecutable('git', env) ?? '/', '../../etc/gitconfig');
  return [...own, join(home, '.gitconfig'), xdgConfig, '/etc/gitconfig', besideGit].some((path) =>
    mentionsPrograms(path),
  );
}
