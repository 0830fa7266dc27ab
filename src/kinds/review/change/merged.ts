// What a merge brought from upstream, which is no part of the author's change.
import { type Commit, idsAlong } from '../../../git/arrivals';
import type { Git } from '../../../git/git';
import { commitNamed, commonAncestor } from '../../../git/history';
import type { Upstream } from '../saved';

export const DEFAULT_BRANCHES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master', 'trunk'];

const REMOTE_BRANCHES = ['origin', 'upstream'].flatMap((remote) =>
  ['HEAD', 'main', 'master'].map((name) => `${remote}/${name}`),
);

export async function broughtBy(git: Git, ours: string, theirs: string): Promise<Upstream[]> {
  const base = await commonAncestor(git, ours, theirs);
  return base && base !== theirs ? [{ base, theirs }] : [];
}

/**
 * A side is upstream's if the default branch, or the one that is pulled from, once stood at it.
 * The other side of a merge that lands a branch never was such a tip: it is the very work to review.
 */
export async function mergedFromUpstream(git: Git, { id, parents: [first, ...others] }: Commit): Promise<Upstream[]> {
  if (!first || others.length === 0) return [];
  const tracked = await commitNamed(git, '@{upstream}');
  const along = (tips: string[]): Promise<Set<string>> => idsAlong(git, tips, [first]);
  const [remote, local, pulled] = await Promise.all([
    along(REMOTE_BRANCHES),
    along(DEFAULT_BRANCHES),
    along([tracked ?? first]),
  ]);
  if (remote.has(id)) return [];
  const sides = others.filter((side) => remote.has(side) || (!local.has(id) && (local.has(side) || pulled.has(side))));
  return (await Promise.all(sides.map((side) => broughtBy(git, first, side)))).flat();
}

/** What a merge that is not yet committed brings. Against a `base`, only as much as that has too. */
export async function beingMerged(git: Git, base?: string): Promise<Upstream[]> {
  const merging = await commitNamed(git, 'MERGE_HEAD');
  const theirs = merging && base ? await commonAncestor(git, base, merging) : merging;
  return theirs ? broughtBy(git, 'HEAD', theirs) : [];
}
