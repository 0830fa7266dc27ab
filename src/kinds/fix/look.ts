// The review's second look, taken in a copy that has the patch.
import { join } from 'node:path';
import undoneNote from '../../../systemprompts/fix/undone.txt';
import { type CallOrder, NO_CONVENTIONS, type RunContext } from '../../core/job';
import { redactorFor } from '../../core/redactor';
import { HideRule } from '../../files/hidden';
import { applyInCopy, touchedPaths } from '../../git/apply';
import type { Changes } from '../../git/shapes';
import { copyWorkingTree } from '../../git/working-tree';
import { patchId } from '../../runs/applied';
import type { FileChange } from '../review/change/change';
import { parseDiff } from '../review/change/parse-diff';
import { splitIntoParts } from '../review/change/parts';
import { takeSnapshots } from '../review/change/snapshots';
import { readChange } from '../review/collect';
import { findChange, type PrepareContext } from '../review/find-change';
import { numberedOutcome } from '../review/findings/numbers';
import { runReview } from '../review/run';
import type { Look, PatchLook, ReviewSpec } from '../review/saved';
import { asReviewRun, fileDigest } from '../review/second-look/applied';
import type { ReviewRun } from '../review/second-look/plan';
import { withOrders } from '../shared/orders';
import type { FixJob } from './saved';

export const filesOf = ({ base64 }: Changes): FileChange[] => parseDiff(Buffer.from(base64, 'base64').toString()).files;

/** What `review -c --uncommitted` would review there. Its hints are about options that `fix` does not have. */
export function collectAgain(
  parent: ReviewRun,
  cwd: string,
  { redactor, signal = new AbortController().signal }: Pick<PrepareContext, 'redactor'> & { signal?: AbortSignal },
): Promise<ReviewSpec> {
  const { hide, seats, review } = parent.job;
  const context = {
    cwd,
    focus: review.focus,
    warn() {},
    signal,
    hide,
    redactor,
    seats,
    parent,
    configuredExcludes: review.scope?.excludes,
  };
  return findChange({ uncommitted: true }, context, async () => Buffer.alloc(0)).then((found) =>
    readChange(found, context),
  );
}

/** A copy is on no branch, so the ends of the change are the ones that were found in the user's repository. */
function pinned({ job, state }: Look, id: string): ReviewRun {
  const { origin, asked: { whole, path, exclude, noRules } = {} } = job.review;
  const review = {
    ...job.review,
    origin: origin && { from: origin.from, tip: origin.tip, ref: 'HEAD', branch: null },
    asked: { whole, path, exclude, noRules },
  };
  return asReviewRun(id, { job: { ...job, review }, state });
}

/** A file that the patch puts back as it was drops out of the change, and its findings would go with nobody looking. */
function withUndoneFiles(spec: ReviewSpec, changes: Changes): ReviewSpec {
  const accounted = new Set([
    ...spec.snapshots.map(({ path }) => path),
    ...[...spec.skipped, ...spec.unreviewable].map(({ file }) => file),
  ]);
  const hidden = new HideRule(spec.hide ?? [], [spec.root]);
  const undone = filesOf(changes)
    .filter(({ path }) => !accounted.has(path) && spec.earlier?.files.includes(path))
    .filter(({ path }) => !hidden.has(join(spec.root, path)))
    .map((file) => ({
      ...file,
      notes: [...file.notes, undoneNote.trim()],
      // A line that is no longer in the code invites the model to report it again.
      hunks: file.hunks
        .map((hunk) => ({ ...hunk, lines: hunk.lines.filter((line) => !/^[-\\]/.test(line)) }))
        .filter(({ lines }) => lines.length > 0),
    }));
  const { parts, leftOut } = splitIntoParts(undone);
  return {
    ...spec,
    parts: [...spec.parts, ...parts],
    snapshots: [...spec.snapshots, ...takeSnapshots(undone)],
    unreviewable: [...spec.unreviewable, ...leftOut],
  };
}

/** A later round may undo an earlier one, so what was fixed in a file that has changed again is looked at again. */
function withFixedOnes(spec: ReviewSpec, { state }: Look): ReviewSpec {
  const { earlier } = spec;
  if (!earlier) return spec;
  const inDoubt = state.gone.filter(({ file }) => file !== null && !earlier.unchanged.includes(file));
  return { ...spec, earlier: { ...earlier, findings: [...earlier.findings, ...inDoubt] } };
}

/** `before` is the review, or the look at the patch of the round before. */
export async function lookAt(job: FixJob, changes: Changes, before: Look, context: RunContext): Promise<PatchLook> {
  const { id, job: original } = job.reviewed;
  const { root, origin, asked, description, intent, repository, dismissals, baseline, minSeats } = original.review;
  const redactor = redactorFor(job);
  const copy = await copyWorkingTree(job.start, context.signal);
  try {
    const top = copy.git.directory;
    // So that git tells new and renamed files as it will in the user's repository.
    await copy.stage(job.staged);
    const unpatched = touchedPaths(changes).map((path) => ({ path, before: fileDigest(top, path) }));
    await applyInCopy(copy.git, changes);
    const files = unpatched.map((file) => ({ ...file, after: fileDigest(top, file.path) }));
    const place = copy.placeFor(original.cwd);
    const collected = await collectAgain(pinned(before, id), place.cwd, { redactor, signal: context.signal });
    const inPlace = {
      ...collected,
      root,
      origin,
      asked,
      description,
      intent,
      repository,
      dismissals,
      baseline,
      committedDismissals: original.review.committedDismissals,
      minSeats,
    };
    const spec = withFixedOnes(withUndoneFiles(inPlace, changes), before);
    const review = { ...spec, snapshots: redactor.data(spec.snapshots), follows: original.review.follows ?? id };
    const patch = patchId(changes);
    const asReviewer = (order: CallOrder): CallOrder => ({
      ...order,
      access: 'read-only',
      // The fixer must not write its own reviewer's instructions.
      setting: { conventions: NO_CONVENTIONS, images: original.images, addDirs: original.addDirs },
      dependsOn: `${patch} ${order.dependsOn ?? ''}`,
    });
    const looked = { ...original, review };
    const checkout = { root: top, copy: place, stale: false, close() {} };
    const state = numberedOutcome(await runReview(looked, withOrders(context, asReviewer), checkout));
    return { job: looked, state, patch, files };
  } finally {
    copy.close();
  }
}
