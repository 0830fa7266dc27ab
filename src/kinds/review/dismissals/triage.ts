import { usageError } from '../../../core/errors';
import { oncePer } from '../../../core/once';
import type { ReadContext } from '../../../files/stream';
import { redactorFor } from '../../../secrets/redactor';
import { byIdStart, findingWords, isNumber, type Named, Naming } from '../current/naming';
import { placeOf } from '../current/subject';
import { Sources } from '../findings/sources';
import { coverFinder, toDismissal } from './dismissal';
import type { Dismissal } from './shape';
import { DismissalStore } from './store';

export interface TriageRequest {
  /** Numbers as they were last shown, or the starts of ids. */
  words: string[];
  cwd: string;
  baseline?: string;
  reason?: string;
}

/** All of them, or none. */
export async function dismissFindings(request: TriageRequest, context: ReadContext): Promise<Dismissal[]> {
  const { cwd, baseline } = request;
  const reason = request.reason?.trim();
  if (reason === '' || (reason === undefined && baseline !== undefined))
    throw usageError(
      reason === '' ? '--reason is empty.' : 'A dismissal in a baseline needs a --reason.',
      'Say why this is no fault, for whoever reads the list later.',
    );
  const place = await placeOf(cwd);
  const store = new DismissalStore(place.repository, baseline);
  const named = await (await Naming.at(place)).all(request.words);
  const dismissals = new Map(named.map(({ finding }) => [finding.id, toDismissal(finding, reason ?? '')]));
  await store.update((all) => {
    for (const earlier of all) {
      const again = dismissals.get(earlier.id);
      if (again) again.reason ||= earlier.reason;
    }
    return [...all.filter(({ id }) => !dismissals.has(id)), ...dismissals.values()];
  }, context);
  return [...dismissals.values()];
}

/** A finding may have been dismissed in an earlier review, under another id. */
function dismissalFinder(all: Dismissal[]): (named: Named) => Promise<Dismissal[]> {
  const finderFor = oncePer(({ job }: Named['run']) => coverFinder(all, new Sources(job.review, redactorFor(job))));
  return async ({ run, finding }) => {
    const covering = await finderFor(run)(finding);
    return all.filter((dismissal) => dismissal.id === finding.id || covering.includes(dismissal));
  };
}

/** All of them, or none. */
export async function restoreFindings(request: TriageRequest, context: ReadContext): Promise<Dismissal[]> {
  const { cwd, baseline } = request;
  const place = await placeOf(cwd);
  const store = new DismissalStore(place.repository, baseline);
  const [all, naming] = await Promise.all([store.list(context), Naming.at(place)]);
  const dismissalsOf = dismissalFinder(all);
  const restored = new Map<string, Dismissal>();
  for (const word of findingWords(request.words)) {
    const byId = isNumber(word) ? undefined : byIdStart(all, word);
    const named = byId
      ? undefined
      : await naming.one(word).catch((error: unknown) => (isNumber(word) ? Promise.reject(error) : undefined));
    const found = named ? await dismissalsOf(named) : byId ? [byId] : [];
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
