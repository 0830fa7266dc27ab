import { readBlobs } from './objects';
import { type Git, gitLine } from './run';

const MAX_STASHES = 10;

/** The newest, by their ids. */
export const listStashes = async (git: Git): Promise<string[]> =>
  (await gitLine(git, ['rev-list', '--walk-reflogs', `--max-count=${MAX_STASHES}`, 'refs/stash', '--']))?.split('\n') ??
  [];

/** A file as each stash has it, and as the commit under that stash does. */
export async function stashedVersions(
  git: Git,
  stashes: string[],
  path: string,
): Promise<{ stashed: string; under: string }[]> {
  if (path.includes('\n')) return [];
  // The third parent holds the untracked files.
  const blobs = await readBlobs(
    git,
    stashes.flatMap((id) => ['', '^3', '^'].map((parent) => `${id}${parent}:${path}`)),
  );
  return stashes.map((_, index) => {
    const [tracked, untracked, under] = blobs.slice(3 * index, 3 * index + 3);
    return { stashed: (tracked ?? untracked)?.toString() ?? '', under: under?.toString() ?? '' };
  });
}
