import { redactorFor } from '../../core/redactor';
import { realPathIfThere } from '../../files/folders';
import { resolvePath } from '../../files/paths';
import type { ReadContext } from '../../files/stream';
import type { Dismissal } from '../../kinds/review/dismissals/shape';
import { DismissalStore, repositoryOf } from '../../kinds/review/dismissals/store';
import { dismissFindings, restoreFindings } from '../../kinds/review/dismissals/triage';
import { findingWords, latestReview, numberedFindings, pickFindings } from '../../kinds/review/latest';
import { renderFindings } from '../../kinds/review/report';
import { configuredBaseline } from '../../kinds/review/settings';
import { resolveDirectory } from '../../kinds/shared/preparation';
import { EXIT } from '../exit-codes';
import { paged, screen } from '../screen';
import { printWarning, stderr, stdout } from '../terminal';
import { tidy } from '../view/words';

export interface FindingsFlags {
  baseline?: string;
  reason?: string;
  json?: boolean;
}

const context: ReadContext = { warn: printWarning };

const titleOf = ({ accounts }: Dismissal): string => tidy(accounts[0]?.title ?? '');

function confirm(verb: string, dismissals: Dismissal[], words: string[], { json }: FindingsFlags): number {
  if (json) stdout.json(findingWords(words).length === 1 ? dismissals[0] : dismissals);
  else stdout.text(dismissals.map((each) => `${verb} ${each.id}: ${titleOf(each)}\n`).join(''));
  return EXIT.ok;
}

/** The configured baseline is read from the base, so an edit to it does nothing for the change at hand. */
async function noteOnBaseline({ baseline }: FindingsFlags): Promise<void> {
  if (baseline === undefined) return;
  const configured = await configuredBaseline(resolveDirectory(undefined));
  if (configured && realPathIfThere(configured) === realPathIfThere(resolvePath(baseline)))
    stderr.text(
      `Reviews read ${baseline} from the base of a change, so this counts once it is committed there. Without --baseline, a dismissal is your own, and counts at once.\n`,
    );
}

export async function dismiss(words: string[], flags: FindingsFlags): Promise<number> {
  const dismissals = await dismissFindings({ ...flags, words, cwd: resolveDirectory(undefined) }, context);
  await noteOnBaseline(flags);
  return confirm('Dismissed', dismissals, words, flags);
}

export async function restore(words: string[], flags: FindingsFlags): Promise<number> {
  const dismissals = await restoreFindings({ ...flags, words, cwd: resolveDirectory(undefined) }, context);
  await noteOnBaseline(flags);
  return confirm('Restored', dismissals, words, flags);
}

export async function show(words: string[], { json }: FindingsFlags): Promise<number> {
  const run = await latestReview(resolveDirectory(undefined));
  const findings = await numberedFindings(run, context);
  const picked = words.length > 0 ? pickFindings(findings, words) : undefined;
  if (json) stdout.json(redactorFor(run.job).data(picked ?? findings));
  else await paged(async () => screen.report(renderFindings(run, findings, picked, await screen.style())));
  return EXIT.ok;
}

export async function list({ baseline, json }: FindingsFlags): Promise<number> {
  const dismissals = await new DismissalStore(await repositoryOf(resolveDirectory(undefined)), baseline).list(context);
  const describe = (each: Dismissal): string =>
    `${tidy(each.id)}  ${titleOf(each)}${each.file ? ` (${tidy(each.file)})` : ''}\n${each.reason && `  ${tidy(each.reason)}\n`}`;
  if (json) stdout.json(dismissals);
  else if (dismissals.length === 0) stderr.text('No finding is dismissed.\n');
  else await paged(() => stdout.text(dismissals.map(describe).join('')));
  return EXIT.ok;
}
