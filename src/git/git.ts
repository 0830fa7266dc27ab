import { usageError } from '../core/errors';
import { type Git, gitFailure, gitFields, gitLine, tryGit } from './run';

export type { Git };

/** Even plumbing pipes the working tree through clean filters, and they can only be turned off by name. */
async function findFilterKeys(git: Git): Promise<string[]> {
  const keys = await gitFields(git, ['config', '--list', '--name-only', '-z']);
  const filterKeys = [...new Set(keys)].filter((key) => /^filter\..*\.(clean|smudge|process|required)$/s.test(key));
  if (filterKeys.some((key) => key.includes('\ufffd'))) {
    throw usageError(
      'A git filter has a name that is not valid UTF-8, so it cannot be turned off.',
      'Rename it in the git configuration.',
    );
  }
  return filterKeys;
}

export async function openRepository(cwd: string, signal: AbortSignal, alternative = ''): Promise<Git> {
  const top = await tryGit({ directory: cwd, signal }, ['rev-parse', '--show-toplevel']);
  if (/not a git repository|must be run in a work tree/.test(top.stderr)) {
    throw usageError(
      `${cwd} is not in the working tree of a git repository.`,
      `Run it in one, or name one with --cwd. ${alternative}`.trim(),
    );
  }
  if (top.exitCode !== 0) throw gitFailure(top);
  const root = top.stdout.toString().replace(/\n$/, '');
  return { directory: root, signal, filterKeys: await findFilterKeys({ directory: root, signal }) };
}

/** Null outside a working tree. */
export const topFolder = (git: Git): Promise<string | null> => gitLine(git, ['rev-parse', '--show-toplevel']);

/** The git folder that all of a repository's worktrees share. It may be relative. */
export const commonFolder = (git: Git): Promise<string | null> => gitLine(git, ['rev-parse', '--git-common-dir']);

/** Empty outside a repository. */
export async function remoteUrls(git: Git): Promise<{ name: string; url: string }[]> {
  const lines = (await gitLine(git, ['config', '--get-regexp', '^remote\\..*\\.url$']))?.split('\n') ?? [];
  return lines.flatMap((line) => {
    const [, name, url] = /^remote\.(\S+)\.url (.*)$/.exec(line) ?? [];
    return name && url ? { name, url } : [];
  });
}
