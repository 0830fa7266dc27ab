// The door to review: all that another kind of job or the hook may ask of it.
import type { Seat } from '../../core/agent';
import type { Preparation } from '../shared/preparation';
import { readChange } from './collect';
import type { PrepareContext } from './find-change';
import type { ReviewOptions } from './options';
import { prepareReviewJob } from './prepare';
import type { ReviewJob, ReviewSpec } from './saved';
import { foundInTrees, noChange, type Trees } from './trees';

export type { Finding } from './findings/finding';
export { blockingFindings } from './gate';
export { type ReviewJob, reviewJobSchema } from './saved';
export { compareSeverity } from './severity';
export { type Trees, treesOfCommit } from './trees';

export type Terms = Pick<ReviewOptions, 'exclude' | 'noRules'> &
  Pick<PrepareContext, 'focus' | 'hide' | 'redactor' | 'signal' | 'configuredExcludes'> & { seats: Seat[] };

/** Reads the change between two trees. No model is called. */
export const specFor = (trees: Trees, { exclude, noRules, ...terms }: Terms): Promise<ReviewSpec> =>
  readChange(foundInTrees(trees, { exclude, noRules }), { ...terms, cwd: trees.git.directory, warn() {} });

/** A review that the user did not ask for, so it never becomes the current one. Without trees, it only checks the options. */
export const prepareUnasked = (
  trees: Trees | null,
  given: ReviewOptions,
  preparation: Preparation<ReviewJob>,
): Promise<ReviewJob> =>
  prepareReviewJob(given, preparation, (options) => (trees ? foundInTrees(trees, options) : noChange(options)));
