import { join } from 'node:path';
import { expect, test } from 'vitest';
import { branchesLeft, withoutOwnWork } from '../../src/git/others-work';
import { gitOutput } from '../../src/git/run';
import { TreeSnapshots } from '../../src/git/snapshot';
import { createWorld } from '../support/world';

// Each piece of work is one word in a line of its own. Only the words that begin with "own" are the host's.
const WORDS = `set -e
  edit() { sed "s/^$1$/$2/" shared > ../next; cat ../next > shared; }
  save() { echo $1 > $1; git add $1; git commit -qm $1; }
  theirs() { (cd ../peer; git pull -q; edit 30 their$1; git add shared; save theirfile$1; git push -q); }
`;
const START = `seq 40 > shared; git add .; git commit -qm shared
  git clone -q --bare . ../origin; git remote add origin ../origin; git fetch -q; git branch -qu origin/main
  git clone -q ../origin ../peer; git -C ../peer config user.name Peer; git -C ../peer config user.email p@example.com
  git switch -qc other; edit 20 old; git add shared; save oldfile; git switch -q main`;
const STASH = 'edit 10 stashed; echo stashed > loose; git stash -qu';

test.concurrent.for([
  ['a fast-forward', '', 'theirs 1; git pull -q --ff-only; edit 1 own1', '+own1 -1'],
  ['a merge', 'save earlier', 'edit 1 own1; git commit -qam own; theirs 1; git pull -q --no-rebase', '+own1 -1'],
  ['a merge in progress', 'save earlier', 'theirs 1; git pull -q --no-rebase --no-commit; edit 1 own1', '+own1 -1'],
  ['a rebase', 'save earlier; edit 10 dirty', 'save own1; theirs 1; git pull -q --rebase --autostash', '+own1'],
  ['a push that others build on', '', 'save own1; git push -q; theirs 1; git pull -q', '+own1'],
  ['an amend', 'save earlier', 'edit 1 own1; git commit -qa --amend -m again', '+own1 -1'],
  ['a switch', 'save earlier', 'git switch -q other; edit 1 own1', '+own1 -1'],
  ['a new branch from elsewhere', 'save earlier', 'git switch -qc new other; save own1', '+own1'],
  ['a branch that is merged back', '', 'git switch -qc new; save own1; git switch -q main; git merge -q new', '+own1'],
  ['a branch that is left', '', 'git switch -qc new; save own1; git switch -q main', 'new'],
  ['a popped stash', STASH, 'git stash pop -q; edit 1 own1', '+own1 -1'],
  ['a dropped stash', STASH, 'git stash drop -q; edit 1 own1', '+own1 -1'],
  [
    'a stash before a switch',
    'edit 10 dirty; echo x > loose',
    'git stash -qu; git switch -q other; save own1',
    '+own1',
  ],
  ['a file that git now ignores', 'echo x > loose', 'echo loose > .git/info/exclude; echo secret > loose', '-x'],
])("only the host's work is left of %s", async ([, earlier, request, expected]) => {
  const world = await createWorld(undefined, { vendors: false });
  const run = async (script) => expect(await world.run('sh', ['-c', WORDS + script])).toMatchObject({ code: 0 });
  await run(`${START}\n${earlier}`);
  const snapshots = new TreeSnapshots({ directory: world.repo }, join(world.root, 'snapshots'));
  const before = await snapshots.take();
  await run(request);
  const now = await snapshots.take();
  const { git } = snapshots;
  const patch = await gitOutput(git, ['diff-tree', '-p', await withoutOwnWork(git, before, now), now.tree]);
  const changed = patch.toString().match(/^[+-]\w+$/gm) ?? [];
  expect([...changed.sort(), ...(await branchesLeft(git, before, now))].join(' ')).toBe(expected);
});
