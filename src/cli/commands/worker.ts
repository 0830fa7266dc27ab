import { writeSync } from 'node:fs';
import { errorMessage } from '../../core/errors';
import { executeRun } from '../../jobs/execute';
import { openRun } from '../../jobs/open';
import { readHeader } from '../../runs/header';
import { adoptRun } from '../../runs/manage';
import { rescueRun } from '../../runs/rescue';
import { EXIT } from '../exit-codes';
import { abortOnSignals } from '../signals';
import { stderr } from '../terminal';

async function takeOver(id: string, giver: number): Promise<void> {
  const controller = new AbortController();
  abortOnSignals(controller);
  const { kind } = await openRun(id);
  const run = adoptRun(id, await kind.loadShapes(), giver);
  try {
    writeSync(1, 'started\n');
  } catch {
    // The caller has gone, and the run goes on without it.
  }
  await executeRun(kind, run, { saved: true, signal: controller.signal });
  // Still the owner, so the last save has failed.
  if (readHeader(id).owner?.pid === process.pid) rescueRun(run);
}

/** The background half of `--detach`. Until it has started, its caller reads its stderr. */
export async function work(id: string, giver: number): Promise<void> {
  try {
    await takeOver(id, giver);
  } catch (error) {
    stderr.text(errorMessage(error));
    process.exitCode = EXIT.failed;
  }
}
