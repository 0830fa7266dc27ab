// To git, a tracked file that is hidden has changed: `git diff` then dies of it, or prints all that the file held.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import type { Place } from '../core/agent';
import { shellQuoted } from '../core/text';
import { isInside, realPathIfThere, repositoryTop } from '../files/folders';
import { assumingUnchanged } from '../git/index-file';
import { indexWithoutStaged } from '../git/unstaged';
import { findExecutable } from '../process/which';

/** A pattern has no escape that every git knows, so a wildcard stands for each odd byte. */
const asPattern = (path: string): string =>
  `/${path.replace(/[\s\p{Cc}"\\*[]/gu, (odd) => '?'.repeat(Buffer.byteLength(odd)))}`;

/** That of a linked worktree or a submodule lies elsewhere. */
export function gitFolderOf(top: string): string {
  const entry = join(top, '.git');
  return statSync(entry).isFile() ? resolve(top, readFileSync(entry, 'utf8').replace('gitdir:', '').trim()) : entry;
}

/** The variable would mislead a command in another repository, so it cannot simply be set for all. */
const script = (git: string, gitFolder: string, folder: string): string => `#!/bin/sh
place=. command= before=
for word do
  case $before in
    -C) place=$word ;;
    -c) ;;
    *) case $word in -*) ;; *) command=$word; break ;; esac ;;
  esac
  before=$word
done
case $command in diff|diff-*|status|grep|ls-files|show|log|describe|cat-file|rev-parse|blame)
  if [ "$(${shellQuoted(git)} -C "$place" rev-parse --absolute-git-dir 2>/dev/null)" = ${shellQuoted(gitFolder)} ]; then
    export GIT_INDEX_FILE=${shellQuoted(join(folder, 'index'))}
    set -- -c core.attributesFile=${shellQuoted(join(folder, 'attributes'))} "$@"
  fi
esac
exec ${shellQuoted(git)} "$@"
`;

/**
 * The files of `folder`, which goes first on PATH: a `git` that takes the hidden files for unchanged and unstaged, and
 * shows no lines of their history in a diff. Undefined if none is tracked.
 */
export function gitStandIn(
  hidden: string[],
  { cwd, env }: Place,
  folder: string,
): Record<string, string | Buffer> | undefined {
  const top = repositoryTop(cwd);
  const names = top ? hidden.filter((path) => isInside(top, path)).map((path) => relative(top, path)) : [];
  const gitFolder = top && names.length > 0 && realPathIfThere(gitFolderOf(top));
  if (!gitFolder || !existsSync(join(gitFolder, 'index'))) return undefined;
  const git = assumingUnchanged(readFileSync(join(gitFolder, 'index')), names) && findExecutable('git', env);
  if (!git) return undefined;
  const unstaged = indexWithoutStaged(gitFolder, names, { cwd: top, env });
  const index = assumingUnchanged(unstaged, names) ?? unstaged;
  const attributes = names.map(asPattern).map((pattern) => `${pattern} -diff\n${pattern}/** -diff\n`);
  return { git: script(realPathIfThere(git) ?? git, gitFolder, folder), index, attributes: attributes.join('') };
}
