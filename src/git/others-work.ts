// Tells the work done in a working tree from what a pull, a switch of branch or a stash brought or took away.
import { commitNamed, emptyTree, isAncestor } from './history';
import { type Git, gitFields, gitLine, gitOutput } from './run';
import { listStashes } from './stash';
import { withUpstream } from './upstream';

export interface Position {
  commit: string | null;
  branch?: string;
  /** The id of every branch and tag, by its full name. */
  refs: Record<string, string>;
  stashes: string[];
  /** The newest line of HEAD's reflog. */
  lastMove?: string;
}

type Moment = Position & { tree: string };
type Merge = [base: string, theirs: string];

const MAX_MOVES = 1000;
const MAKES_COMMIT = /^\S+ \S+ ((commit|cherry-pick|revert|am)\b|[^:]*\((pick|continue|reword|edit|squash|fixup)\):)/;
const SWITCHES = /^\S+ \S+ checkout:/;

const lines = (text: string | null): string[] => text?.split('\n').filter(Boolean) ?? [];
const idOf = (move: string): string => move.slice(0, move.indexOf(' '));

/** Newest first. Each has the commit that HEAD moved to, the time, and the reason. */
async function readMoves(git: Git, most: number): Promise<string[]> {
  const format = ['--no-show-signature', '--date=unix', '--format=%H %gd %gs'];
  return lines(await gitLine(git, ['log', '--walk-reflogs', `--max-count=${most}`, ...format, 'HEAD', '--']));
}

export async function readPosition(git: Git): Promise<Position> {
  const [commit, branch, listed, [lastMove]] = await Promise.all([
    gitLine(git, ['rev-parse', '--verify', '--quiet', 'HEAD^{commit}']),
    gitLine(git, ['symbolic-ref', '--quiet', 'HEAD']),
    gitLine(git, ['for-each-ref', '--format=%(refname) %(objectname)']),
    readMoves(git, 1),
  ]);
  const refs = Object.fromEntries(lines(listed).map((line) => line.split(' ')));
  return {
    commit,
    branch: branch ?? undefined,
    refs,
    stashes: refs['refs/stash'] ? await listStashes(git) : [],
    lastMove,
  };
}

async function movesSince(git: Git, { lastMove }: Position): Promise<string[]> {
  const moves = await readMoves(git, MAX_MOVES);
  return lastMove && moves.includes(lastMove) ? moves.slice(0, moves.indexOf(lastMove)) : moves;
}

/** The parents of each commit that the repository did not have before, oldest first. */
async function newCommits(git: Git, tips: string[], before: Position): Promise<Map<string, string[]>> {
  const known = [...Object.values(before.refs), ...(before.commit ? [before.commit] : [])];
  const input = [...tips, ...known.map((id) => `^${id}`)].map((name) => `${name}\n`).join('');
  const args = ['rev-list', '--ignore-missing', '--parents', '--topo-order', '--reverse', '--stdin'];
  const listed = lines((await gitOutput(git, args, { input })).toString()).map((line) => line.split(' '));
  return new Map(listed.map(([id = '', ...parents]) => [id, parents]));
}

/** What must be merged into the earlier tree, in this order, to follow HEAD without the commits that were made here. */
async function mergesToFollow(git: Git, before: Position, after: Position): Promise<Merge[]> {
  const merging = await commitNamed(git, 'MERGE_HEAD');
  if (!after.commit || (after.commit === before.commit && !merging)) return [];
  const tips = [after.commit, ...(merging ? [merging] : [])];
  const remote = Object.entries(after.refs).flatMap(([name, id]) => (name.startsWith('refs/remotes/') ? id : []));
  const [moves, commits, shared, empty] = await Promise.all([
    movesSince(git, before),
    newCommits(git, tips, before),
    newCommits(git, [...remote, 'FETCH_HEAD'], before),
    emptyTree(git),
  ]);
  // A commit that a remote has was either fetched or pushed.
  const madeHere = new Set(moves.filter((move) => MAKES_COMMIT.test(move)).map(idOf));
  const isOwn = (id: string): boolean => madeHere.has(id) || !shared.has(id);
  const holdingOwn = new Map<string, string[]>();
  for (const [id, parents] of commits)
    if (isOwn(id) || parents.some((parent) => holdingOwn.has(parent))) holdingOwn.set(id, parents);

  let start = before.commit ?? undefined;
  if (!after.branch || after.branch !== before.branch) {
    const idBefore = (at: number): string => idOf(moves[at + 1] ?? before.lastMove ?? '');
    const switched = moves.find((move, at) => SWITCHES.test(move) && idOf(move) !== idBefore(at));
    start = before.refs[after.branch ?? ''] ?? (switched ? idOf(switched) : start);
    while (start && holdingOwn.has(start)) start = holdingOwn.get(start)?.[0];
  }
  const merges: Merge[] = [[before.commit ?? empty, start ?? empty]];
  const merged = start ? [start] : [];
  for (const id of new Set([...[...holdingOwn.values()].flat(), ...tips])) {
    if (holdingOwn.has(id)) continue;
    merges.push([(await gitLine(git, ['merge-base', id, ...merged])) ?? empty, id]);
    merged.push(id);
  }
  // Others may have built on what was pushed from here.
  for (const [id, [parent, second]] of holdingOwn) if (parent && !second && !isOwn(id)) merges.push([parent, id]);
  return merges;
}

async function mergeAll(git: Git, tree: string, merges: Merge[]): Promise<string> {
  for (const [base, theirs] of merges) if (base !== theirs) tree = await withUpstream(git, tree, base, theirs);
  return tree;
}

/** The third parent holds the untracked files. */
async function mergesOfStash(git: Git, id: string): Promise<Merge[]> {
  const untracked = await commitNamed(git, `${id}^3`);
  const tracked: Merge = [`${id}^`, id];
  return untracked ? [tracked, [await emptyTree(git), untracked]] : [tracked];
}

const differences = (git: Git, format: string, from: string, to: string): Promise<string[]> =>
  gitFields(git, ['diff-tree', '-r', '-z', '--no-renames', format, from, to, '--']);

/** In files and lines. */
const distance = async (git: Git, from: string, to: string): Promise<number> =>
  (await differences(git, '--numstat', from, to))
    .map((entry) => entry.split('\t'))
    .reduce((sum, [added, removed]) => sum + 1 + (Number(added) + Number(removed) || 0), 0);

/** The earlier tree, as it would be now had nobody worked in it. `git` needs an object folder of its own. */
export async function withoutOwnWork(git: Git, before: Moment, after: Moment): Promise<string> {
  const follow = await mergesToFollow(git, before, after);
  let tree = await mergeAll(git, before.tree, follow);
  // Git keeps no record of whether a stash was applied or dropped, so one counts if it explains the files.
  const takeIfCloser = async (other: string): Promise<boolean> => {
    const isCloser = (await distance(git, other, after.tree)) < (await distance(git, tree, after.tree));
    if (isCloser) tree = other;
    return isCloser;
  };
  let cleared = before.tree;
  for (const id of after.stashes.filter((each) => !before.stashes.includes(each)).reverse()) {
    const undo = (await mergesOfStash(git, id)).map(([base, theirs]): Merge => [theirs, base]);
    const without = await mergeAll(git, cleared, undo);
    if (await takeIfCloser(await mergeAll(git, without, follow))) cleared = without;
  }
  for (const id of before.stashes) {
    const changed = new Set(await differences(git, '--name-only', tree, after.tree));
    if (changed.size === 0) break;
    const merges = await mergesOfStash(git, id);
    const paths = await Promise.all(merges.map((merge) => differences(git, '--name-only', ...merge)));
    if (paths.flat().some((path) => changed.has(path))) await takeIfCloser(await mergeAll(git, tree, merges));
  }
  return tree;
}

/** The branches that got a commit here, which is not part of what is checked out now. */
export async function branchesLeft(git: Git, before: Position, after: Position): Promise<string[]> {
  if (after.lastMove === before.lastMove || !after.commit) return [];
  const madeHere = new Set((await movesSince(git, before)).filter((move) => MAKES_COMMIT.test(move)).map(idOf));
  const left: string[] = [];
  for (const [name, id] of Object.entries(after.refs))
    if (name.startsWith('refs/heads/') && madeHere.has(id) && !(await isAncestor(git, id, after.commit)))
      left.push(name.slice('refs/heads/'.length));
  return left;
}
