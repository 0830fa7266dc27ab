import { nowMs } from '../core/clock';
import { Refusal } from '../core/errors';
import type { RunEvent } from '../core/events';
import type { Job } from '../core/job';
import type { LoadedKind } from '../jobs/kinds';
import type { Run } from '../runs/run';
import { redactorFor } from '../secrets/redactor';
import type { ViewOptions } from './options';
import { present } from './present';
import { stderr } from './terminal';
import { View } from './view/view';
import { closingLine } from './view/words';

/** The last place for patches that no disk would take. */
function printPatches(kind: LoadedKind, run: Run): void {
  for (const { name } of run.job.seats) {
    try {
      const whole = Buffer.from(kind.patches?.of(run, name).changes.base64 ?? '', 'base64').toString();
      const patch = redactorFor(run.job).text(whole);
      stderr.text(`\nThe patch of ${name}${patch === whole ? '' : ', with *** in place of a secret'}:\n`);
      stderr.write(stderr.isTerminal ? stderr.safe(patch) : stderr.forLog(patch));
    } catch (error) {
      // That seat has none.
      if (!(error instanceof Refusal)) throw error;
    }
  }
}

/** Shows a run while `execute` performs it, prints its result, and returns the exit code. */
export async function watchAndPresent(
  kind: LoadedKind,
  job: Job,
  options: ViewOptions,
  execute: (onEvent: (event: RunEvent) => void) => Promise<{ run: Run; saved: boolean }>,
): Promise<number> {
  const began = nowMs();
  const view = await View.open(kind, job, options);
  let streamed: ReturnType<View['close']>;
  const { run, saved } = await execute((event) => view.handle(event)).finally(() => {
    streamed = view.close();
  });
  // Nothing else keeps what an unsaved run had finished.
  if (
    !saved &&
    kind.documentType === 'transcript' &&
    run.state.answer === null &&
    !options.json &&
    run.state.calls.some(({ text }) => text)
  )
    stderr.text(kind.document(run) ?? '');
  if (run.state.workUnsaved) printPatches(kind, run);
  const exitCode = await present(kind, run, { json: options.json, streamed });
  if (options.quiet) return exitCode;
  const line = (width?: number): string => closingLine(kind, run, saved, nowMs() - began, width);
  if (stderr.isTerminal) stderr.write(`\n${(await stderr.paint()).dim(line(stderr.width))}\n`);
  else if (!kind.solo) stderr.write(`${line()}\n`);
  if (kind.patches?.applying?.(run) !== 'ask' || run.state.status === 'cancelled' || options.json) return exitCode;
  return (await import('./offer-patch')).offerPatch(run.id, exitCode);
}
