import { statSync } from 'node:fs';
import { usageError } from '../core/errors';
import { reopenRun } from '../runs/manage';
import type { Run } from '../runs/run';
import { parseAccess } from './basis';
import { preflight } from './preflight';

/** Reopens a run so that its missing calls can be made. Access is never taken from an earlier run. */
export function prepareRetry(run: Run, accessOption: string | undefined): Run {
  const { job, id } = run;
  if (accessOption === undefined && job.access !== 'read-only') {
    throw usageError(
      `The run ${id} had ${job.access} access, which a retry does not inherit.`,
      `Give --access ${job.access} again, or --access read-only.`,
    );
  }
  const access = parseAccess(accessOption);
  if (job.kind === 'review' && access !== 'read-only')
    throw usageError('A review is always read-only.', 'Leave out --access.');
  if (!statSync(job.cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw usageError(
      `The run ${id} worked in ${job.cwd}, which no longer exists.`,
      'Restore that directory, or start a new run.',
    );
  }
  const retried = { ...job, access };
  preflight(retried);
  return reopenRun({ ...run, job: retried });
}
