import type { RunContext } from '../../core/job';
import type { Changes } from '../../git/ledger';
import type { AttemptJob, Check } from './saved';
import { runInCopy } from './shell';
import { inWorkshop } from './workshop';

/**
 * Runs the job's check on the starting point plus the changes, in a clean view of its own. Null checks it untouched.
 * It leaves nothing to close, and does not wait its turn: the caller queues checks.
 */
export async function checkPatch(job: AttemptJob, changes: Changes | null, context: RunContext): Promise<Check> {
  let check: Check = { passed: false, output: '' };
  await inWorkshop(job, context, async ({ place, ledger }) => {
    if (changes) await ledger.replay(changes);
    const order = { command: job.check ?? '', copy: place, sandboxed: !job.unsandboxedCheck, runsModelsCode: true };
    check = await runInCopy(order, job, context);
  });
  return check;
}
