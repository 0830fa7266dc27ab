// Limit: from a sub-folder, an agent may be unable to open the files above it.
import { errorMessage, usageError } from '../../core/errors';
import type { CopyPlace, RunContext } from '../../core/job';
import type { CopiedVersion } from '../../git/copy';
import { PrivateCopy, readOriginal } from '../../git/copy';
import { listStaged } from '../../git/diff';
import { type Git, openRepository } from '../../git/git';
import { commitNamed, emptyTree, isPartialClone } from '../../git/history';
import { matchesIndex } from '../../git/listing';
import { keptBackLine } from '../../secrets/files';
import { storedSecretPaths } from '../../secrets/paths';
import type { ReviewJob, Version } from './saved';

/** Where the agents read the version under review. */
export interface Checkout {
  root: string;
  copy?: CopyPlace;
  /** The files there may be another version. */
  stale: boolean;
  close(): void;
}

/** Untracked files count as a difference: they would make a file that was left out of a commit seem to be there. */
async function isCheckedOut(git: Git, { commit, staged = [] }: CopiedVersion): Promise<boolean> {
  const [head, isClean] = await Promise.all([commitNamed(git, 'HEAD'), matchesIndex(git)]);
  if (head !== commit || !isClean) return false;
  return (await listStaged(git, commit ?? (await emptyTree(git)))).join('\0') === staged.join('\0');
}

function toCopy(version: Version): CopiedVersion | undefined {
  if (version.kind === 'commit') return { commit: version.id };
  return version.kind === 'index' && version.staged
    ? { commit: version.head ?? null, staged: version.staged }
    : undefined;
}

/** The user's own files where they are that version, and otherwise a private copy. */
export async function openCheckout(
  { cwd, hide, review: { root, version, snapshots } }: ReviewJob,
  context: RunContext,
): Promise<Checkout> {
  const inPlace = (stale: boolean): Checkout => ({ root, stale, close() {} });
  const wanted = toCopy(version);
  if (!wanted) return inPlace(version.kind !== 'working-tree');
  try {
    const git = await openRepository(root, context.signal);
    if (await isCheckedOut(git, wanted)) return inPlace(false);
    const [original, mayLackFiles] = await Promise.all([readOriginal(git), isPartialClone(git)]);
    const isSecret = storedSecretPaths(hide, root);
    const copy = await PrivateCopy.create(original, { ...wanted, mayLackFiles, isSecret }, context.signal);
    // Those in the change have been named already.
    const unnamed = copy.keptBack.filter((path) => !snapshots.some((each) => each.path === path));
    if (unnamed.length > 0) context.warn(keptBackLine(unnamed));
    return { root: copy.git.directory, copy: copy.placeFor(cwd), stale: false, close: () => copy.close() };
  } catch (error) {
    if (context.signal.aborted) return inPlace(true);
    throw usageError(
      `The version under review could not be copied for the reviewers: ${errorMessage(error)}`,
      'Mend that, or check the version out, or give its diff with --diff.',
    );
  }
}
