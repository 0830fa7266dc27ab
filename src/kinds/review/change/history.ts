import type { Git } from '../../../git/git';
import { branchNamed, commitNamed } from '../../../git/history';
import type { Origin } from '../saved';
import type { Range } from './change';
import type { GitSelection } from './selection';

export async function originOf(
  git: Git,
  { from, to, base, upstream }: Range,
  selection: GitSelection,
): Promise<Origin> {
  const named = (selection.kind === 'commit' ? selection.ref : 'head' in selection && selection.head) || 'HEAD';
  const [head, namedBranch] = await Promise.all([commitNamed(git, 'HEAD'), branchNamed(git, named)]);
  const tip = to.kind === 'commit' ? to.id : head;
  const ends = { from, tip, base, ...(upstream?.length && { upstream }) };
  if (namedBranch) return { ...ends, ref: named, branch: namedBranch };
  // A commit that is named by its id, and is checked out, will have its fixes on top.
  return tip === head
    ? { ...ends, ref: 'HEAD', branch: await branchNamed(git, 'HEAD') }
    : { ...ends, ref: null, branch: null };
}
