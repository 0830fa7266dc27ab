import { setMaxListeners } from 'node:events';
import { abortingSignal, errorMessage, type Failure, Refusal, toFailure } from '../core/errors';
import type { RunEvent } from '../core/events';
import type { Outcome } from '../core/job';
import { isReplaceable, writeOutput } from '../files/output-file';
import type { Behaviour } from '../kinds/kind';
import { ActivityLog } from '../runs/activity';
import type { Run } from '../runs/run';
import { saveRun, saveState, startHeartbeat } from '../runs/writer';
import { Journal } from './journal';
import { outcomeOf } from './outcome';

export interface Execution {
  /** Whether the run has a folder. */
  saved: boolean;
  signal?: AbortSignal;
  onEvent?(event: RunEvent): void;
}

/** A stop that comes after the last call has succeeded changes nothing, unless it says that the input was not whole. */
function settle(run: Run, outcome: Outcome, signal: AbortSignal, saved: boolean): void {
  Object.assign(run.state, outcome);
  const cause: unknown = signal.reason;
  if (cause instanceof Refusal)
    Object.assign(run.state, { status: 'failed', answer: null, error: toFailure(cause), inputLost: true });
  else if (signal.aborted && outcome.status !== 'ok') {
    const hint = saved ? `\`cli-agents runs retry ${run.id}\` makes the calls that are missing.` : 'Run it again.';
    const error: Failure = { code: 'cancelled', message: 'The run was stopped.', hint };
    Object.assign(run.state, { status: 'cancelled', answer: null, error, signal: abortingSignal(signal) });
  }
}

/** Leaves the file alone unless some agent has answered, or none was needed. */
async function deliver(kind: Behaviour, run: Run): Promise<void> {
  const answered = run.state.status === 'ok' || run.state.calls.some(({ status }) => status === 'ok');
  const document = run.job.output !== null && answered ? kind.document(run) : null;
  if (run.job.output !== null && document !== null) await writeOutput(run.job.output, document);
}

/** Work that only the run holds, such as a patch, is no success until it is saved. */
async function rescueWork(run: Run, cause: string): Promise<void> {
  const { state } = run;
  const fail = (hint: string): void => {
    if (state.status === 'ok') state.status = 'partial';
    state.error = {
      code: 'interrupted',
      message: `The work of this ${run.job.kind} could not be saved: ${cause}`,
      hint,
    };
  };
  try {
    fail(`It is in a temporary folder for now. Free some space, and \`cli-agents runs retry ${run.id}\` saves it.`);
    (await import('../runs/rescue')).rescueRun(run);
  } catch {
    state.workUnsaved = true;
    fail('The command line prints each patch on stderr, for `git apply`. Keep that output.');
  }
}

/** Before the run is saved as ended, so that whoever waits for it finds the patch in place. */
async function applyIfWhole(kind: Behaviour, run: Run, journal: Journal): Promise<void> {
  if (kind.patches?.applying?.(run) !== 'if-whole') return;
  if (run.state.status !== 'ok' || kind.failsGate?.(run) || journal.signal.aborted)
    return journal.warn('The patch was not applied, since --apply does that only on exit 0.');
  try {
    const error = await kind.patches.objection?.(run);
    if (error) return void Object.assign(run.state, { status: 'partial', error });
    const patch = kind.patches.of(run, undefined);
    await (await import('./patches')).writePatch({ ...patch, id: run.id });
    for (const warning of patch.warnings) journal.warn(warning);
    Object.assign(run.state, { applied: true });
  } catch (error) {
    Object.assign(run.state, { status: 'partial', error: toFailure(error, journal.redactor) });
  }
}

/** Runs a job to its end, updating `run.state` and saving it on the way. Never rejects. */
export async function executeRun(
  kind: Behaviour,
  run: Run,
  { saved, signal, onEvent = () => {} }: Execution,
): Promise<void> {
  const { job, state } = run;
  const stopper = new AbortController();
  // Each call in progress listens, and Node warns of a leak past ten.
  setMaxListeners(0, stopper.signal);
  const forwardAbort = (): void => stopper.abort(signal?.reason);
  if (signal?.aborted) forwardAbort();
  signal?.addEventListener('abort', forwardAbort);
  const leave = saved ? startHeartbeat(run.id, () => stopper.abort()) : undefined;

  let saveFailed = false;
  /** Returns the cause, if it failed. */
  const save = (write: (run: Run) => void): string | undefined => {
    try {
      if (saved) write(run);
      return undefined;
    } catch (error) {
      if (!saveFailed) journal.warn(`The run could not be saved: ${errorMessage(error)}`);
      saveFailed = true;
      return errorMessage(error);
    }
  };
  const activity = saved ? new ActivityLog(run.id) : undefined;
  const journal = new Journal(run, stopper.signal, {
    onEvent(event) {
      activity?.add(event);
      onEvent(event);
    },
    onChange: () => save(saveState),
    // A failure here is met again, and reported, at the end.
    onCallFinished: async () =>
      kind.documentType === 'transcript' && job.output !== null && isReplaceable(job.output)
        ? deliver(kind, run).catch(() => {})
        : undefined,
  });

  onEvent({ type: 'run-started', id: run.id, seats: job.seats.map(({ name }) => name) });
  const outcome = await kind
    .run(job, journal, state)
    .catch(
      (error: unknown): Outcome => ({ status: 'failed', answer: null, error: toFailure(error, journal.redactor) }),
    );
  const isCutShort = journal.overBudget && state.calls.some(({ text }) => text !== '');
  settle(
    run,
    isCutShort ? { ...outcome, status: 'partial', error: journal.overBudget } : outcome,
    stopper.signal,
    saved,
  );
  if (
    kind.documentType === 'transcript' &&
    !kind.answersInJson?.(job) &&
    (state.status === 'ok' || state.status === 'partial')
  )
    state.answer ??= kind.document(run);
  await applyIfWhole(kind, run, journal);
  await deliver(kind, run).catch((error: unknown) => {
    const message = `--output ${job.output} could not be written: ${errorMessage(error)}`;
    state.outputFailed = true;
    if (state.status !== 'ok') return journal.warn(message);
    state.status = 'partial';
    state.error = { code: 'interrupted', message, hint: 'The answer itself is whole, and is printed.' };
  });
  activity?.close();
  run.outcome = outcomeOf(kind, run);
  const unsaved = save(saveRun);
  if (unsaved !== undefined && kind.patches) await rescueWork(run, unsaved);
  leave?.();
  signal?.removeEventListener('abort', forwardAbort);
}
