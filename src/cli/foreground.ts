import type { RunEvent } from '../core/events';
import { documentOf } from '../jobs/document';
import { isCouncil, type Job, type Run } from '../runs/run';
import { present } from './present';
import { stderr } from './terminal';
import { View, type ViewOptions } from './view/view';
import { closingLine } from './view/words';

/** Shows a run while `execute` performs it, prints its result, and returns the exit code. */
export async function watchAndPresent(
  job: Job,
  options: ViewOptions,
  execute: (onEvent: (event: RunEvent) => void) => Promise<{ run: Run; saved: boolean }>,
): Promise<number> {
  const began = performance.now();
  const view = await View.open(job, options);
  let shown: ReturnType<View['close']>;
  const { run, saved } = await execute((event) => view.handle(event)).finally(() => {
    shown = view.close();
  });
  // Nothing else keeps what an unsaved council had finished.
  if (
    !saved &&
    isCouncil(job) &&
    run.state.answer === null &&
    !options.json &&
    run.state.calls.some(({ text }) => text)
  )
    stderr.text((await documentOf(run)) ?? '');
  const exitCode = await present(run, { json: options.json, shown });
  if (options.quiet) return exitCode;
  const line = (): string => closingLine(run, saved, performance.now() - began);
  if (stderr.isTerminal) stderr.write(`\n${(await stderr.paint()).dim(line())}\n`);
  else if (job.kind !== 'ask') stderr.write(`${line()}\n`);
  return exitCode;
}
