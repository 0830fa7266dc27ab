import type { Git } from '../../../git/git';
import type { Origin } from '../saved';
import type { Range } from './change';
import { commitNamed } from './range';
import type { GitSelection } from './selection';

export const isAncestor = async (git: Git, older: string, newer: string): Promise<boolean> =>
  (await git.attempt(['merge-base', '--is-ancestor', older, newer])).exitCode === 0;

/** The full name of the branch that a ref names or, as `HEAD`, leads to. */
export async function branchNamed(git: Git, ref: string): Promise<string | null> {
  const name = await git.line(['rev-parse', '--verify', '--quiet', '--symbolic-full-name', ref]);
  return name && /^refs\/(heads|remotes)\//.test(name) ? name : null;
}

export async function originOf(git: Git, { from, to, base }: Range, selection: GitSelection): Promise<Origin> {
  const named = (selection.kind === 'commit' ? selection.ref : 'head' in selection && selection.head) || 'HEAD';
  const [head, namedBranch] = await Promise.all([commitNamed(git, 'HEAD'), branchNamed(git, named)]);
  const tip = to.kind === 'commit' ? to.id : head;
  if (namedBranch) return { from, tip, ref: named, branch: namedBranch, base };
  // A commit that is named by its id, and is checked out, will have its fixes on top.
  return tip === head
    ? { from, tip, ref: 'HEAD', branch: await branchNamed(git, 'HEAD'), base }
    : { from, tip, ref: null, branch: null, base };
}
