// The review's second look, taken in a copy that has the patch.
// Limit: only the winning patch gets one, so a rival may have mended more.
import { sha256 } from '../../core/digest';
import { type CallOrder, NO_CONVENTIONS, type RunContext } from '../../core/job';
import { readContent, statEntry } from '../../files/tree-entries';
import { applyInCopy, touchedPaths } from '../../git/apply';
import { treeWith, withObjectsOf } from '../../git/copy-trees';
import { openRepository } from '../../git/git';
import { pathOfEntry } from '../../git/layout';
import type { Changes } from '../../git/shapes';
import { storeStandIns } from '../../git/stand-ins';
import { isCodeLine } from '../../secrets/code';
import { secretPaths } from '../../secrets/paths';
import { redactorFor } from '../../secrets/redactor';
import { copyStart, secretsOfStart } from '../attempt/api';
import { asReviewRun, type Finding, premiseOf, runReview, specForPatch } from '../review/api';
import type { PatchLook, ReviewSpec } from '../review/saved';
import { withOrders } from '../shared/orders';
import type { FixJob } from './saved';

/** The commit whose settings count. The reviewed change must not choose them for its own fix. */
export const baseOf = ({ asked, origin }: FixJob['reviewed']['job']['review']): string =>
  (!asked?.whole && origin?.from) || 'HEAD';

/** `brought` are the findings that earlier rounds brought in. */
export async function lookAt(
  job: FixJob,
  changes: Changes,
  brought: Finding[],
  trial: ReviewSpec['trial'],
  context: RunContext,
): Promise<PatchLook> {
  const { id, job: original, state: reviewed } = job.reviewed;
  const [repository, copy] = [
    await openRepository(job.start.root, context.signal),
    await copyStart(job, context.signal),
  ];
  try {
    const top = copy.git.directory;
    // So that git tells new and renamed files as it will in the user's repository.
    const isSecret = secretsOfStart(job);
    await copy.stage(job.staged.filter((entry) => !isSecret(pathOfEntry(entry))));
    const reviewedPaths = original.review.snapshots.map(({ path }) => path);
    // A finding that such a file was added must not count as fixed because the copy lacks the file.
    const secrets = reviewedPaths.filter((path) => isSecret(path) && statEntry(job.start.root, path));
    const standIns = await storeStandIns(copy.git, job.start.root, secrets, isCodeLine);
    const touched = touchedPaths(changes);
    const paths = [...new Set([...reviewedPaths.filter((path) => !secrets.includes(path)), ...touched])];
    const unpatched = touched.map((path) => readContent(top, path)?.bytes);
    const from = await treeWith(copy, paths, standIns);
    await applyInCopy(copy.git, changes);
    const to = await treeWith(copy, paths, standIns);
    const files = touched.map((path, index) => premiseOf(path, unpatched[index], readContent(top, path)?.bytes));

    const trees = {
      git: withObjectsOf(repository, copy),
      from,
      to,
      description: 'the patch',
      base: baseOf(original.review),
    };
    const earlier = asReviewRun(id, {
      job: original,
      state: { ...reviewed, findings: [...reviewed.findings, ...brought] },
    });
    const redactor = redactorFor(job);
    const spec = await specForPatch(trees, earlier, redactor);
    const looked = { ...original, review: { ...spec, trial: redactor.contents(trial) } };
    const patch = sha256(changes.base64).slice(0, 24);
    const asReviewer = (order: CallOrder): CallOrder => ({
      ...order,
      access: 'read-only',
      // The fixer must not write its own reviewer's instructions.
      setting: { conventions: NO_CONVENTIONS, images: original.images, addDirs: original.addDirs },
      dependsOn: `${patch} ${order.dependsOn ?? ''}`,
    });
    const checkout = { root: top, copy: copy.placeFor(original.cwd), stale: false, close() {} };
    const unverified = { ...looked, review: { ...looked.review, verify: undefined } };
    return { job: looked, state: await runReview(unverified, withOrders(context, asReviewer), checkout), patch, files };
  } finally {
    copy.close();
  }
}

/** The patch's files whose text no reviewer was sent, such as a lockfile or a binary. */
export function unreadIn({ job: { review } }: PatchLook, changes: Changes): string[] {
  const sent = new Set(review.parts.flatMap((part) => part.files));
  const leftOut = new Set([...review.skipped, ...review.unreviewable].map(({ file }) => file));
  const isSecret = secretPaths(review.hide, review.root);
  return changes.files.map(({ path }) => path).filter((path) => !sent.has(path) || leftOut.has(path) || isSecret(path));
}
