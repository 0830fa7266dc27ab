// How commits came to be on a branch: made here, merged in, or pulled.
import { type Git, gitLine, gitOutput } from './run';

export interface Commit {
  id: string;
  parents: string[];
  author: string;
  /** When it was committed, in milliseconds. */
  time: number;
}

const MAX_BYTES = 2 ** 28;
const MAX_REFLOG_ENTRIES = 2000;

/** A name that is no commit here is passed over. */
const revList = async (git: Git, args: string[]): Promise<string> =>
  (await gitOutput(git, ['rev-list', '--ignore-missing', ...args, '--'], { maxBytes: MAX_BYTES })).toString();

/** Oldest first, along first parents. */
export async function lineOfCommits(git: Git, tip: string, without: string[]): Promise<Commit[]> {
  const listing = await revList(git, [
    '--first-parent',
    '--reverse',
    '--format=%P%n%ae%n%ct',
    tip,
    '--not',
    ...without,
  ]);
  return [...listing.matchAll(/^commit (\w+)\n(.*)\n(.*)\n(\d+)$/gm)].map(
    ([, id = '', parents = '', author = '', time]) => ({
      id,
      parents: parents.split(' ').filter(Boolean),
      author,
      time: Number(time) * 1000,
    }),
  );
}

/** The commits that `tips` have along their first parents, and `without` do not have at all. */
export const idsAlong = async (git: Git, tips: string[], without: string[]): Promise<Set<string>> =>
  new Set((await revList(git, ['--first-parent', ...tips, '--not', ...without])).split('\n'));

export const ownAddress = async (git: Git): Promise<string | undefined> =>
  /<(.*)>/.exec((await gitLine(git, ['var', 'GIT_AUTHOR_IDENT'])) ?? '')?.[1];

/** What this worktree remembers: the commits that were made in it, and the one at which it last switched branch. */
export async function readReflog(git: Git): Promise<{ madeHere: Set<string>; switchedAt?: string } | null> {
  const options = ['--walk-reflogs', '--no-show-signature', `--max-count=${MAX_REFLOG_ENTRIES}`, '--format=%H %gs'];
  const log = await gitLine(git, ['log', ...options, 'HEAD', '--']);
  if (!log) return null;
  const made =
    /^(\w+) (?:commit|cherry-pick|revert|am\b|[^:\n]*\((?:pick|reword|edit|squash|fixup|continue)\)|.*: Merge made)/gm;
  return {
    madeHere: new Set([...log.matchAll(made)].map(([, id = '']) => id)),
    switchedAt: /^(\w+) checkout: /m.exec(log)?.[1],
  };
}
