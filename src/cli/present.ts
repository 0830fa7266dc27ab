import { describeDirectory } from '../files/paths';
import type { LoadedKind } from '../jobs/kinds';
import { runResult } from '../jobs/result';
import type { Screen } from '../kinds/kind';
import type { Run } from '../runs/run';
import { EXIT, exitCodeOfRun } from './exit-codes';
import type { ViewOptions } from './options';
import { paged, screen } from './screen';
import { printFailure, stderr, stdout, stdoutFailure } from './terminal';

interface Presentation extends Pick<Screen, 'streamed'> {
  json?: boolean;
}

/** Prints a run that has ended, and returns its exit code. */
export async function present(kind: LoadedKind, run: Run, { json, streamed }: Presentation): Promise<number> {
  const { state } = run;
  await kind.noteShown?.(run, describeDirectory());
  if (json) stdout.json(runResult(kind, run));
  else if (streamed?.onStdout || state.status === 'cancelled') await kind.print(run, { ...screen, streamed });
  else await paged(() => kind.print(run, { ...screen, streamed }));
  if (state.error && state.answer !== null && stdout.isTerminal && stderr.isTerminal) stderr.write('\n');
  if (state.error) printFailure(state.error);
  if (!stdout.failure) return exitCodeOfRun(kind, run);
  stderr.text(kind.document(run) ?? '');
  printFailure(stdoutFailure('The result is above, on stderr.'));
  return EXIT.failed;
}

/** For a run that goes on in the background. */
export function presentId(kind: LoadedKind, run: Run, { json, quiet }: ViewOptions): number {
  if (json) stdout.json(runResult(kind, run));
  else stdout.write(`${run.id}\n`);
  if (stderr.isTerminal && !quiet && run.state.status === 'running')
    stderr.write(
      `It runs in the background.\nFollow it: cli-agents runs watch ${run.id}\nStop it:   cli-agents runs stop ${run.id}\n`,
    );
  return EXIT.ok;
}
