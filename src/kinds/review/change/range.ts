import { type Refusal, usageError } from '../../../core/errors';
import { lineOfCommits } from '../../../git/arrivals';
import { listStaged, listTracked } from '../../../git/diff';
import type { Git } from '../../../git/git';
import { commitNamed, commonAncestor, emptyTree, firstParent, isShallow, shortName } from '../../../git/history';
import type { Upstream, Version } from '../saved';
import type { Range } from './change';
import { concealedAmong } from './concealed';
import { beingMerged, DEFAULT_BRANCHES, mergedFromUpstream } from './merged';
import type { GitSelection } from './selection';

const FULL_HISTORY = 'Run `git fetch --unshallow`, or set `fetch-depth: 0` on actions/checkout.';

async function remedyFor(git: Git, ref: string): Promise<string> {
  if (ref.includes('..')) return 'Give one commit, not a range: --base A reviews A...HEAD.';
  if (await commitNamed(git, `origin/${ref}`)) return `Use origin/${ref}.`;
  return (await isShallow(git))
    ? `The clone is shallow. ${FULL_HISTORY} A branch may also need fetching by name.`
    : 'Check the name with `git branch --all`, or fetch it first.';
}

async function requireCommit(git: Git, option: string, ref: string): Promise<string> {
  const id = await commitNamed(git, ref);
  if (id) return id;
  throw usageError(`${option}: "${ref}" is not a commit in this repository.`, await remedyFor(git, ref));
}

const noCommits = (): Refusal =>
  usageError('This branch has no commit yet.', 'Review its files with --uncommitted or --staged.');

async function sinceBase(git: Git, ref: string, uncommitted: boolean, tip = 'HEAD'): Promise<Range> {
  const head = await (tip === 'HEAD' ? commitNamed(git, tip) : requireCommit(git, '--head', tip));
  if (!head) throw noCommits();
  const from = await commonAncestor(git, await requireCommit(git, '--base', ref), head);
  if (!from) {
    throw (await isShallow(git))
      ? usageError(`This shallow clone does not reach the merge base of ${ref} and ${tip}.`, FULL_HISTORY)
      : usageError(`${ref} and ${tip} have no history in common.`, 'Give --base a branch that this one grew from.');
  }
  return uncommitted
    ? {
        description: `the commits since ${ref} and the uncommitted change`,
        from,
        to: { kind: 'working-tree' },
        upstream: await beingMerged(git, ref),
        base: ref,
      }
    : {
        description: `the commits ${tip === 'HEAD' ? '' : `of ${tip} `}since ${ref}`,
        from,
        to: { kind: 'commit', id: head },
        base: ref,
      };
}

const beyond = (upstream: Upstream[]): string => (upstream.length > 0 ? ', without what was merged in' : '');

async function singleCommit(git: Git, ref: string, uncommitted = false): Promise<Range> {
  const id = await requireCommit(git, '--commit', ref);
  const parent = await firstParent(git, id);
  if (parent && !(await commitNamed(git, parent))) {
    throw usageError(`This shallow clone lacks the parent of ${ref}.`, FULL_HISTORY);
  }
  const [commit] = parent ? await lineOfCommits(git, id, [parent]) : [];
  const upstream = commit ? await mergedFromUpstream(git, commit) : [];
  return {
    description: `commit ${id.slice(0, 10)}${uncommitted ? ' and the uncommitted change' : ''}${beyond(upstream)}`,
    upstream,
    from: parent ?? (await emptyTree(git)),
    to: uncommitted ? { kind: 'working-tree' } : { kind: 'commit', id },
  };
}

export async function sinceHead(git: Git, kind: 'staged' | 'uncommitted'): Promise<Range> {
  const [head, upstream] = await Promise.all([commitNamed(git, 'HEAD'), beingMerged(git)]);
  const from = head ?? (await emptyTree(git));
  const to: Version =
    kind === 'staged' ? { kind: 'index', head, staged: await listStaged(git, from) } : { kind: 'working-tree' };
  return { description: `the ${kind} change${beyond(upstream)}`, from, to, upstream };
}

async function wholeFiles(git: Git, head: string | undefined): Promise<Range> {
  const to: Version = head
    ? { kind: 'commit', id: await requireCommit(git, '--head', head) }
    : { kind: 'working-tree' };
  return {
    description: `the files as they stand${head ? ` in ${head}` : ''}`,
    from: await emptyTree(git),
    to,
    whole: true,
  };
}

export async function defaultBranch(git: Git): Promise<string | null> {
  for (const name of DEFAULT_BRANCHES) {
    const branch = await shortName(git, name);
    if (branch) return branch;
  }
  return null;
}

async function likeliest(git: Git): Promise<Range> {
  const uncommitted = await sinceHead(git, 'uncommitted');
  const changed = await listTracked(git, uncommitted);
  if (changed.length > (await concealedAmong(git, changed)).size) return uncommitted;
  if (!(await commitNamed(git, 'HEAD'))) throw noCommits();
  const branch = await defaultBranch(git);
  if (branch) return sinceBase(git, branch, false);
  throw usageError(
    'No tracked file has changed, and there is no default branch to compare with.',
    'Name the change with --base REF, --commit SHA or --uncommitted.',
  );
}

export function resolveRange(git: Git, selection: GitSelection): Promise<Range> {
  if (selection.kind === 'base') return sinceBase(git, selection.ref, selection.uncommitted, selection.head);
  if (selection.kind === 'whole') return wholeFiles(git, selection.head);
  if (selection.kind === 'commit') return singleCommit(git, selection.ref, selection.uncommitted);
  return selection.kind === 'unnamed' ? likeliest(git) : sinceHead(git, selection.kind);
}
