// Even `git status` and `git diff` start programs that git's configuration names, and a checkout can supply some.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { errorMessage, usageError } from '../../core/errors';
import { foldersUp, repositoryTop } from '../../files/folders';
import { mayNamePrograms } from '../../git/config-files';
import {
  harmlessPrograms,
  NO_HOOKS,
  NO_MONITOR,
  READS_ONLY,
  type Setting,
  WITHOUT_REPOSITORY,
  withoutTraces,
  withSettings,
} from '../../git/policy';
import { listGitConfig } from '../../git/sync';
import type { EnvChanges } from '../../process/environment';
import { nestedRepositories } from '../../secrets/files';
import type { PlanRequest } from '../../transports/process/program';

export function readGitConfig(request: PlanRequest): Map<string, string> {
  if (!mayNamePrograms(request)) return new Map();
  try {
    return listGitConfig(request);
  } catch (error) {
    throw usageError(
      `Git's configuration cannot be read, so the agent cannot be guarded: ${errorMessage(error)}.`,
      `Run \`git config --list\` in ${request.cwd} to see why.`,
    );
  }
}

/** `git status` starts another git in each submodule, which obeys that one's configuration and inherits our settings. */
function nestedKeys({ cwd, env, addDirs = [] }: PlanRequest): string[] {
  const roots = new Set([cwd, ...addDirs].map((folder) => repositoryTop(folder) ?? folder));
  return [...roots].flatMap(nestedRepositories).flatMap((top) => {
    const place = { cwd: top, env: { ...env, ...WITHOUT_REPOSITORY } };
    try {
      return mayNamePrograms({ cwd: top, env }) ? [...listGitConfig(place).keys()] : [];
    } catch {
      // A configuration that git cannot read stops the agent's git too.
      return [];
    }
  });
}

export function gitGuard(request: PlanRequest, config: Map<string, string>): EnvChanges {
  const { cwd, env, access, allowCommands } = request;
  const settings: Setting[] = [NO_MONITOR];
  const readOnly = access === 'read-only';
  // A checkout cannot hold `.git/config`, but it can hold a bare repository with a `config` of its own.
  if (readOnly || foldersUp(cwd).some((folder) => existsSync(join(folder, 'HEAD'))))
    settings.push(['safe.bareRepository', 'explicit']);
  // An allowed `git commit` must not skip the user's hooks, or the filter that encrypts their files.
  const keepPrograms = allowCommands.length > 0;
  if (!keepPrograms)
    settings.push(NO_HOOKS, ...harmlessPrograms([...new Set([...config.keys(), ...nestedKeys(request)])]));
  return {
    ...withSettings(env, settings),
    ...(!keepPrograms && env.GIT_EXTERNAL_DIFF && { GIT_EXTERNAL_DIFF: undefined }),
    ...withoutTraces(env),
    ...(readOnly && READS_ONLY),
  };
}
