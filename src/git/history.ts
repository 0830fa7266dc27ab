// Questions about commits and branches.
import type { Git } from './run';
import { gitLine, gitOutput, tryGit } from './run';

export async function commitNamed(git: Git, ref: string): Promise<string | null> {
  // In two steps, because a suffix would become part of a search such as `:/fix`.
  const id = await gitLine(git, ['rev-parse', '--verify', '--quiet', ref]);
  return id && /^[0-9a-f]+$/.test(id) ? gitLine(git, ['rev-parse', '--verify', '--quiet', `${id}^{commit}`]) : null;
}

export const isAncestor = async (git: Git, older: string, newer: string): Promise<boolean> =>
  (await tryGit(git, ['merge-base', '--is-ancestor', older, newer])).exitCode === 0;

/** The full name of the branch that a ref names or, as `HEAD`, leads to. */
export async function branchNamed(git: Git, ref: string): Promise<string | null> {
  const name = await gitLine(git, ['rev-parse', '--verify', '--quiet', '--symbolic-full-name', ref]);
  return name && /^refs\/(heads|remotes)\//.test(name) ? name : null;
}

export const isShallow = async (git: Git): Promise<boolean> =>
  (await gitLine(git, ['rev-parse', '--is-shallow-repository'])) === 'true';

export const isPartialClone = async (git: Git): Promise<boolean> =>
  (await gitLine(git, ['config', '--get-regexp', '^(remote\\..*\\.promisor|extensions\\.partialclone)$'])) !== null;

export const emptyTree = async (git: Git): Promise<string> =>
  (await gitOutput(git, ['hash-object', '-t', 'tree', '--stdin'])).toString().trim();

/** `main` for `refs/heads/main`, and the branch that `origin/HEAD` or `main@{upstream}` stands for. */
export const shortName = (git: Git, ref: string): Promise<string | null> =>
  gitLine(git, ['rev-parse', '--verify', '--quiet', '--abbrev-ref', ref]);

export const commonAncestor = (git: Git, a: string, b: string): Promise<string | null> =>
  gitLine(git, ['merge-base', a, b]);

/** Read from the object: at the edge of a shallow clone, other commands pretend that there is no parent. */
export const firstParent = async (git: Git, id: string): Promise<string | undefined> =>
  /^tree \w+\nparent (\w+)/.exec((await gitOutput(git, ['cat-file', 'commit', id])).toString())?.[1];

export const isTree = async (git: Git, id: string): Promise<boolean> =>
  (await gitLine(git, ['cat-file', '-t', id])) === 'tree';

export const countCommits = async (git: Git, tip: string, since: string): Promise<number> =>
  Number(await gitLine(git, ['rev-list', '--count', `${since}..${tip}`, '--']));

/** Newest first. `since` may be the empty tree. */
export async function commitMessages(
  git: Git,
  tip: string,
  since: string,
  most: number,
  without: string[] = [],
): Promise<string[]> {
  const end = [...((await commitNamed(git, since)) ? [since] : []), ...without].map((id) => `^${id}`);
  const args = ['rev-list', `--max-count=${most}`, '--encoding=UTF-8', '--format=%B%x00', tip, ...end, '--'];
  const { stdout } = await tryGit(git, args, { maxBytes: 2 ** 20 });
  return stdout
    .toString()
    .split('\0')
    .map((entry) => entry.replace(/^\s*commit \w+\n/, '').trim());
}

const MAX_COMMITS = 1000;

/** Oldest first. A rebase or an amend keeps the author, the time and mostly the subject, which make up the stamp. */
export async function commitsOf(git: Git, tip: string, since: string): Promise<{ id: string; stamp: string }[]> {
  const options = ['--first-parent', '--reverse', `--max-count=${MAX_COMMITS}`, '--format=%ae %at %s'];
  const listing = (await gitLine(git, ['rev-list', ...options, tip, `^${since}`, '--'])) ?? '';
  return [...listing.matchAll(/^commit (\w+)\n(.*)/gm)].map(([, id = '', stamp = '']) => ({ id, stamp }));
}
