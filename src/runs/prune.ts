import { renameSync, rmSync } from 'node:fs';
import { errorMessage, systemErrorCode, usageError } from '../core/errors';
import { runFolder } from './folder';
import { isGone, listHeaders, NewerVersion, readHeader } from './header';
import { removePages } from './page-file';
import { removeRescued } from './rescue';

/** The run vanishes at once, so nobody sees half of it. Returns false if another process removed it first. */
function removeRun(id: string): boolean {
  const doomed = runFolder(`.removed-${id}`);
  try {
    renameSync(runFolder(id), doomed);
  } catch (error) {
    if (systemErrorCode(error) === 'ENOENT') return false;
    throw error;
  }
  removeRescued(id, doomed);
  removePages(id);
  rmSync(doomed, { recursive: true, force: true });
  return true;
}

/** Returns the ids removed. A live run stays, and so does one that cannot be read, which might be live. */
export function pruneRuns(cutoff: Date, warn: (message: string) => void): string[] {
  const old = listHeaders((message) => warn(`${message} It was kept.`)).filter(
    ({ startedAt }) => Date.parse(startedAt) <= cutoff.getTime(),
  );
  return old
    .map(({ id }) => id)
    .filter((id) => {
      try {
        // Read again, since a retry may have begun while others were being removed.
        return readHeader(id).status !== 'running' && removeRun(id);
      } catch (error) {
        if (!isGone(id)) warn(`The run ${id} was kept: ${errorMessage(error)}`);
        return false;
      }
    });
}

/** A damaged run can be deleted too, but not one that is, or may be, going on. */
export function deleteRun(id: string): void {
  if (mayBeRunning(id))
    throw usageError(`The run ${id} is still running.`, `End it first with \`cli-agents runs stop ${id}\`.`);
  try {
    removeRun(id);
  } catch (error) {
    throw usageError(
      `The run ${id} cannot be deleted: ${errorMessage(error)}`,
      'Delete it from where its folder is writable.',
    );
  }
}

function mayBeRunning(id: string): boolean {
  try {
    return readHeader(id).status === 'running';
  } catch (error) {
    if (error instanceof NewerVersion) throw error;
    return false;
  }
}
