import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Place } from '../core/agent';
import { repositoryTop } from '../files/folders';
import { searchTree } from '../files/search';
import { checkIgnored } from '../git/sync';

export const ENV_FILE = /(?:^|\/)(?:\.env(?:rc|[._-][^/]*)?|[^/]+\.env)$/;

/** A tracked one, such as `.env.example`, is part of the code. If git cannot tell, all are hidden. */
const ignoredAmong = (paths: string[], place: Place): string[] => checkIgnored(paths, place) ?? paths;

export function ignoredEnvFiles({ cwd, env }: Place): string[] {
  const top = repositoryTop(cwd);
  const found = searchTree({
    root: top ?? cwd,
    key: 'env',
    matches: (path) => ENV_FILE.test(path),
    maxDepth: top ? Infinity : 1,
  });
  // A folder of that name is Python's environment.
  const files = found.filter((path) => existsSync(path) && !statSync(path).isDirectory());
  if (!top) return files;
  const owner = (path: string): string => repositoryTop(dirname(path)) ?? top;
  return [...new Set(files.map(owner))].flatMap((repository) =>
    ignoredAmong(
      files.filter((path) => owner(path) === repository),
      { cwd: repository, env },
    ),
  );
}
