// The door to review: all that another kind of job or the hook may ask of it.

import { baseAt } from '../../config/base';
import { sayTaken } from '../../config/repository-file';
import type { Seat } from '../../core/agent';
import { toList } from '../../core/options';
import type { Git } from '../../git/git';
import type { Preparation } from '../shared/preparation';
import { installedVendors } from '../shared/seats';
import { readChange } from './collect';
import type { FoundChange, PrepareContext } from './find-change';
import type { ReviewOptions } from './options';
import { foundInPlan, type PlanText } from './plan-document';
import { chooseSeats, prepareReviewJob } from './prepare';
import type { ReviewJob, ReviewSpec } from './saved';
import { reviewSettings } from './settings';
import { foundInTrees, noChange, type Trees } from './trees';

export { concealedAmong } from './change/concealed';
export type { Checkout } from './checkout';
export { currentReview } from './current/lookup';
export { findingWords, namedFindings } from './current/naming';
export { premiseOf } from './current/premise';
export { asReviewRun } from './current/saved-reviews';
export { noteShown } from './current/shown';
export { placeOf } from './current/subject';
export { findingsAsTheyStand } from './dismissals/current';
export { PATCH_SHAPE, REVIEW_SHAPE } from './findings/answer';
export { type Finding, stands } from './findings/finding';
export { findingId } from './findings/identity';
export { withNumbers } from './findings/numbers';
export { reviewPromptTokens } from './forecast';
export { blockingFindings } from './gate';
export type { PlanText } from './plan-document';
export { notationNote } from './prompt';
export { runReview } from './run';
export { type ReviewJob, reviewJobSchema } from './saved';
export { continuedHere, findingsNotHere, keptForLook } from './second-look/here';
export { specForPatch } from './second-look/patch';
export type { ReviewRun } from './second-look/plan';
export { compareSeverity } from './severity';
export { type Trees, treesOfCommit } from './trees';
export { findingLine } from './verify/prompt';

export type Terms = Pick<ReviewOptions, 'exclude' | 'noRules'> &
  Pick<PrepareContext, 'focus' | 'hide' | 'redactor' | 'signal' | 'configuredExcludes'> & { seats: Seat[] };

/** Reads the change between two trees. No model is called. */
export const specFor = (trees: Trees, { exclude, noRules, ...terms }: Terms): Promise<ReviewSpec> =>
  readChange(foundInTrees(trees, { exclude, noRules }), { ...terms, cwd: trees.git.directory, warn() {} });

/** A review that the user did not ask for, so it never becomes the current one. Without a subject, it only checks the options. */
export const prepareUnasked = async (
  subject: Trees | PlanText | null,
  given: ReviewOptions,
  preparation: Preparation<ReviewJob>,
): Promise<ReviewJob> => {
  const { signal = new AbortController().signal } = preparation.context;
  const changeFor = (options: ReviewOptions): FoundChange | Promise<FoundChange> => {
    if (!subject) return noChange(options);
    return 'plan' in subject
      ? foundInPlan(subject, options, { cwd: preparation.job.cwd, signal })
      : foundInTrees(subject, options);
  };
  // Without a gate, the hook would pay for a review and send nothing back.
  const job = await prepareReviewJob(given, preparation, changeFor, 'high');
  return { ...job, subject: job.subject && { ...job.subject, of: 'hook' } };
};

/** The reviewers and exclusions that HEAD's settings name, or else every installed vendor. */
export async function todaysReviewers(
  git: Git,
  options: ReviewOptions,
  given: Preparation,
): Promise<{ seats: Seat[]; excludes: string[] }> {
  const preparation = { ...given, parent: undefined };
  const ranked = await reviewSettings({ options, base: baseAt(git, 'HEAD') }, undefined, preparation);
  const { agents, exclude } = ranked.taken;
  sayTaken({ ...(agents && { agents }), ...(exclude && { exclude }) }, preparation.context);
  const isNamed = options.model ?? options.agents ?? ranked.settings.agents;
  const named = isNamed === undefined ? { ...options, agents: installedVendors(preparation.line) } : options;
  return { seats: await chooseSeats(named, ranked, preparation), excludes: toList(ranked.settings.exclude) };
}
