import { realPathIfThere } from '../../files/folders';
import { resolvePath } from '../../files/paths';
import type { ReadContext } from '../../files/stream';
import { listFindings, namedFindings } from '../../kinds/review/current/naming';
import { placeOf, repositoryOf } from '../../kinds/review/current/subject';
import type { Dismissal } from '../../kinds/review/dismissals/shape';
import { DismissalStore } from '../../kinds/review/dismissals/store';
import { dismissFindings, restoreFindings } from '../../kinds/review/dismissals/triage';
import { renderFindings } from '../../kinds/review/report';
import { configuredBaseline } from '../../kinds/review/settings';
import { resolveDirectory } from '../../kinds/shared/preparation';
import { redactorFor } from '../../secrets/redactor';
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

function confirm(verb: string, dismissals: Dismissal[], { json }: FindingsFlags): number {
  if (json) stdout.json(dismissals);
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
  return confirm('Dismissed', dismissals, flags);
}

export async function restore(words: string[], flags: FindingsFlags): Promise<number> {
  const dismissals = await restoreFindings({ ...flags, words, cwd: resolveDirectory(undefined) }, context);
  await noteOnBaseline(flags);
  return confirm('Restored', dismissals, flags);
}

export async function show(words: string[], { json }: FindingsFlags): Promise<number> {
  const place = await placeOf(resolveDirectory(undefined));
  const isList = words.length === 0;
  const shown = isList ? [await listFindings(place, context)] : await namedFindings(place, words, context);
  if (json) stdout.json(shown.flatMap(({ run, findings }) => redactorFor(run.job).data(findings)));
  else
    await paged(async () => {
      const style = await screen.style();
      const texts = shown.map(({ run, findings }) =>
        renderFindings(run, findings, isList ? undefined : findings, style),
      );
      screen.report(texts.join('\n'));
    });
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
