import { usageError } from '../../../core/errors';
import { redactorFor } from '../../../core/redactor';
import type { ReadContext } from '../../../files/stream';
import { type NumberedFinding, withNumbers } from '../findings/numbers';
import { Sources } from '../findings/sources';
import { findingWords, findLatestReview, isShortNumber, latestReview, matchFinding, noSuchFinding } from '../latest';
import { markDismissed, toDismissal } from './dismissal';
import { byIdStart, findFinding } from './lookup';
import type { Dismissal } from './shape';
import { DismissalStore, repositoryOf } from './store';

export interface TriageRequest {
  /** Numbers in the latest review, or the starts of ids. */
  words: string[];
  cwd: string;
  baseline?: string;
  reason?: string;
}

function namedIn(given: string[]): string[] {
  const words = findingWords(given);
  if (words.length === 0) throw usageError('No finding is named.', 'Give its number or its id.');
  return words;
}

/** A number means nothing without a review, but a dismissal's id outlasts its run. */
const reviewFor = (words: string[], cwd: string): ReturnType<typeof findLatestReview> =>
  words.some(isShortNumber) ? latestReview(cwd) : findLatestReview(cwd);

/** All of them, or none. */
export async function dismissFindings(request: TriageRequest, context: ReadContext): Promise<Dismissal[]> {
  const { cwd, baseline } = request;
  const reason = request.reason?.trim();
  if (reason === '' || (reason === undefined && baseline !== undefined))
    throw usageError(
      reason === '' ? '--reason is empty.' : 'A dismissal in a baseline needs a --reason.',
      'Say why this is no fault, for whoever reads the list later.',
    );
  const words = namedIn(request.words);
  const repository = await repositoryOf(cwd);
  const store = new DismissalStore(repository, baseline);
  const numbered = withNumbers((await reviewFor(words, cwd))?.state.findings ?? []);
  const dismissals = new Map<string, Dismissal>();
  for (const word of words) {
    const latest = matchFinding(numbered, word);
    if (!latest && isShortNumber(word)) throw noSuchFinding(numbered, word);
    const dismissal = toDismissal(latest ?? findFinding(word, repository, cwd), reason ?? '');
    dismissals.set(dismissal.id, dismissal);
  }
  await store.update((all) => {
    for (const earlier of all) {
      const again = dismissals.get(earlier.id);
      if (again) again.reason ||= earlier.reason;
    }
    return [...all.filter(({ id }) => !dismissals.has(id)), ...dismissals.values()];
  }, context);
  return [...dismissals.values()];
}

/** It may have been dismissed in an earlier review, under another id. */
async function dismissalsOf(finding: NumberedFinding, all: Dismissal[], sources: Sources): Promise<Dismissal[]> {
  const covering: Dismissal[] = [];
  for (const dismissal of all) {
    const [marked] = await markDismissed([finding], [dismissal], sources);
    if (dismissal.id === finding.id || marked?.dismissed) covering.push(dismissal);
  }
  return covering;
}

/** All of them, or none. */
export async function restoreFindings(request: TriageRequest, context: ReadContext): Promise<Dismissal[]> {
  const { cwd, baseline } = request;
  const words = namedIn(request.words);
  const store = new DismissalStore(await repositoryOf(cwd), baseline);
  const [all, run] = await Promise.all([store.list(context), reviewFor(words, cwd)]);
  const numbered = withNumbers(run?.state.findings ?? []);
  const sources = run && new Sources(run.job.review, redactorFor(run.job));
  const restored = new Map<string, Dismissal>();
  for (const word of words) {
    const byId = isShortNumber(word) ? undefined : byIdStart(all, ({ id }) => id, word);
    const finding = byId ? undefined : matchFinding(numbered, word);
    const found = byId ? [byId] : finding && sources ? await dismissalsOf(finding, all, sources) : [];
    if (found.length === 0)
      throw usageError(
        `No finding "${word}" is dismissed.`,
        '`cli-agents findings list` shows those that are. For one in a baseline, add --baseline FILE.',
      );
    for (const dismissal of found) restored.set(dismissal.id, dismissal);
  }
  await store.update((current) => current.filter(({ id }) => !restored.has(id)), context);
  return [...restored.values()];
}
