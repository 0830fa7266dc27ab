import { rmSync } from 'node:fs';
import { errorMessage, type Failure, Refusal, toFailure, usageError } from '../core/errors';
import type { Job } from '../core/job';
import type { Behaviour } from '../kinds/kind';
import type { JobOptions } from '../kinds/shared/options';
import { newId, runFolder } from '../runs/folder';
import { type Run, startingState } from '../runs/run';
import { createRun } from '../runs/writer';
import { startWorker } from './detach';
import { executeRun } from './execute';

/** Why a request was refused. Once stopped, whatever was thrown on the way out is beside the point. */
export function explainRefusal(error: unknown, signal: AbortSignal | undefined): Failure {
  if (!signal?.aborted) return toFailure(error);
  if (signal.reason instanceof Refusal) return toFailure(signal.reason);
  return { code: 'cancelled', message: 'Stopped before any agent was called.', hint: 'Run it again.' };
}

/** Runs a prepared job here, or hands it to a worker. It throws only before any model is called. */
export async function startJob(kind: Behaviour, job: Job, options: JobOptions): Promise<{ run: Run; saved: boolean }> {
  const { detach, noSave, signal, onEvent } = options;
  signal?.throwIfAborted();
  const run: Run = { id: newId(), startedAt: new Date().toISOString(), job, state: startingState(job) };
  if (noSave && kind.patches)
    throw usageError(`--no-save would lose the work of this ${job.kind}, which is kept in the run.`, 'Leave it out.');
  let saved = !noSave;
  try {
    if (saved) createRun(run);
  } catch (error) {
    const message = `The run cannot be saved: ${errorMessage(error)}`;
    if (kind.patches) throw usageError(message, 'Set CLI_AGENTS_STATE_DIR to a writable folder.');
    if (detach)
      throw usageError(message, 'Set CLI_AGENTS_STATE_DIR to a writable folder, or run it in the foreground.');
    saved = false;
    run.state.warnings.push(message);
    onEvent?.({ type: 'warning', message });
  }
  if (!detach) await executeRun(kind, run, { saved, signal, onEvent });
  else
    await startWorker(run.id).catch((error: unknown) => {
      rmSync(runFolder(run.id), { recursive: true, force: true });
      throw error;
    });
  return { run, saved };
}
