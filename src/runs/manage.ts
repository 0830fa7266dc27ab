import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { nowMs } from '../core/clock';
import { errorMessage, Refusal, usageError } from '../core/errors';
import type { Job } from '../core/job';
import { tryLock } from '../files/lock';
import { activityReader, clearActivity, type ToolActivity } from './activity';
import { FILES, runFolder } from './folder';
import { readHeader, stillRunning } from './header';
import { isVisible } from './owner';
import { readRun } from './reader';
import { type Run, startingState } from './run';
import type { KindShapes } from './shapes';
import { saveJob, saveRun } from './writer';

const POLL_MS = 100;
const STOP_PATIENCE_MS = 8000;

export interface Waiting {
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Called whenever the saved state changes. */
  onProgress?(run: Run): void;
  onActivity?(activity: ToolActivity): void;
}

/** Returns when the run ends or the time is up. It leaves the run alone. */
export async function waitForRun(
  id: string,
  { timeoutMs = Infinity, signal, onProgress, onActivity }: Waiting,
): Promise<void> {
  const until = nowMs() + timeoutMs;
  let seenAt = 0;
  const newActivity = activityReader(id);
  while (readHeader(id).status === 'running' && !signal?.aborted && nowMs() < until) {
    // Before the state, which then has the start of every call that this is about.
    const activities = onActivity ? newActivity() : [];
    const changedAt = statSync(join(runFolder(id), FILES.state), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (onProgress && changedAt !== seenAt) onProgress(readRun(id));
    seenAt = changedAt;
    for (const activity of activities) onActivity?.(activity);
    await sleep(Math.min(POLL_MS, until - nowMs()));
  }
}

/** Asks through a file, which reaches any owner: a signal could hit a program that only uses the library. */
export async function stopRun(id: string): Promise<void> {
  if (readHeader(id).status !== 'running') return;
  try {
    writeFileSync(join(runFolder(id), FILES.stop), '', { mode: 0o600 });
  } catch (error) {
    throw usageError(
      `The run ${id} cannot be asked to stop: ${errorMessage(error)}`,
      'Stop it from where its folder is writable.',
    );
  }
  await waitForRun(id, { timeoutMs: STOP_PATIENCE_MS });
  const run = readRun(id);
  if (run.state.status !== 'running') return;
  const { owner } = readHeader(id);
  if (!owner?.worker || !isVisible(owner)) {
    throw new Refusal(
      'interrupted',
      `The run ${id} has not stopped yet.`,
      `Its process, ${owner?.pid}, may be suspended. It stops when it resumes.`,
    );
  }
  // Its guards end the agents.
  process.kill(owner.pid, 'SIGKILL');
  const error = {
    code: 'cancelled',
    message: 'The run was stopped.',
    hint: `\`cli-agents runs retry ${id}\` finishes it.`,
  } as const;
  const stopped: Run = { ...run, state: { ...run.state, status: 'cancelled', error, active: [] } };
  saveRun(stopped);
}

/** Only one process at a time may change a run's owner. */
function whileLocked(id: string, change: () => Run): Run {
  let release: (() => void) | undefined;
  try {
    release = tryLock(join(runFolder(id), FILES.lock));
  } catch (error) {
    throw usageError(
      `The run ${id} cannot be written to: ${errorMessage(error)}`,
      'Retry it from where its folder is writable.',
    );
  }
  if (!release) throw stillRunning(id);
  try {
    return change();
  } finally {
    release();
  }
}

/**
 * Makes this process the owner of a run that has ended, unless another got there first. `revise` sees the run as it is
 * under the lock, and gives the job and the kind's fields of the next try.
 */
export function reopenRun(id: string, shapes: KindShapes, revise: (run: Run) => { job: Job; kept?: object }): Run {
  return whileLocked(id, () => {
    const run = readRun(id, shapes);
    if (run.state.status === 'running') throw stillRunning(id);
    const { job, kept } = revise(run);
    const reopened = { ...run, job, state: { ...run.unknown?.state, ...kept, ...startingState(job, run.state.calls) } };
    reopened.state.warnings.push(...(run.unknown?.warnings ?? []));
    rmSync(join(runFolder(id), FILES.stop), { force: true });
    clearActivity(id);
    // The state first, so that a kill cannot leave the old verdicts beside a new check.
    saveRun(reopened);
    saveJob(reopened);
    return reopened;
  });
}

/** Makes this worker the owner of the run that the process `giver` has made ready. Its state is taken as it is. */
export function adoptRun(id: string, shapes: KindShapes, giver: number): Run {
  return whileLocked(id, () => {
    const { owner } = readHeader(id);
    // The giver may have been killed since, and a retry may then have got here first.
    if (owner && owner.pid !== giver) throw stillRunning(id);
    const saved = readRun(id, shapes);
    const run: Run = { ...saved, state: { ...saved.state, status: 'running', answer: null, error: null } };
    saveRun(run, { worker: true });
    return run;
  });
}
