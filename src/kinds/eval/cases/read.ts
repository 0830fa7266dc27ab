// Reads each case's commit and fixes, as a review would.
import { mapLimited } from '../../../core/concurrency';
import { Refusal } from '../../../core/errors';
import { quotedPath } from '../../../core/text';
import type { Git } from '../../../git/git';
import { specFor, type Terms, treesOfCommit } from '../../review/api';
import type { ReviewSpec } from '../../review/saved';
import { type Case, type EvalJob, type PreparedBug, type PreparedCase, waiting } from '../saved';
import { withSubjects } from './subjects';

export type ReadCases = Pick<EvalJob, 'cases' | 'unfit'>;

function whyUnfit({ parts, unreviewable: [left] }: ReviewSpec): string | undefined {
  if (left) return `${quotedPath(left.file)} cannot be reviewed: ${left.reason}.`;
  return parts.length === 0 ? 'A review leaves out all of its files.' : undefined;
}

/** Returns the reason, if the case cannot be run. */
async function readCase(
  git: Git,
  { commit, bugs }: Case,
  terms: Terms,
): Promise<Omit<PreparedCase, 'subject'> | string> {
  try {
    const review = await specFor(await treesOfCommit(git, commit), terms);
    const unfit = whyUnfit(review);
    if (unfit) return unfit;
    const fixes: PreparedBug[] = [];
    for (const bug of bugs)
      fixes.push({ ...bug, change: await specFor(await treesOfCommit(git, bug.fix), { ...terms, noRules: true }) });
    const shown = fixes.filter(({ change }) => change.parts.length > 0);
    return shown.length > 0 ? { commit, review, bugs: shown } : 'A review leaves out all that its fix touches.';
  } catch (error) {
    if (error instanceof Refusal && error.code === 'usage') return error.message;
    throw error;
  }
}

export async function readCases(git: Git, given: Case[], terms: Terms): Promise<ReadCases> {
  const found = terms.redactor.contents(await withSubjects(git, given));
  const read = await mapLimited(found, 4, (each) => readCase(git, each, terms));
  const { cases, unfit }: ReadCases = { cases: [], unfit: [] };
  for (const [index, each] of found.entries()) {
    const prepared = read[index] ?? '';
    if (typeof prepared === 'string') unfit.push({ ...waiting(each), status: 'dropped', reason: prepared });
    else cases.push({ ...prepared, subject: each.subject });
  }
  return { cases, unfit };
}
