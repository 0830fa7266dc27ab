import { statSync } from 'node:fs';
import type { Agent } from '../core/agent';
import { usageError } from '../core/errors';
import type { Job } from '../core/job';
import { flagName } from '../core/options';
import type { CheckOptions } from '../kinds/kind';
import type { JobOptions } from '../kinds/shared/options';
import { preflight } from '../kinds/shared/preflight';
import { parseAccess } from '../kinds/shared/preparation';
import { withLimits } from '../kinds/shared/seats';
import { reopenRun } from '../runs/manage';
import type { Run } from '../runs/run';
import { parseBudget } from './budget';
import type { LoadedKind } from './kinds';
import { inheritInSandbox } from './sandbox-options';

export type RetryOptions = Pick<
  JobOptions,
  'access' | 'timeout' | 'idleTimeout' | 'maxCalls' | 'maxTotalTokens' | 'detach'
> &
  CheckOptions;

/** Whether the retry is only to check the saved work again. */
export function wantsRecheck(kind: LoadedKind, options: CheckOptions): boolean {
  if (options.allowNetwork && !kind.patches)
    throw usageError(`This ${kind.name} has no check.`, 'Leave out --allow-network.');
  const given = (['check', 'setup', 'checkTimeout', 'unsandboxedCheck'] as const).find(
    (name) => options[name] !== undefined,
  );
  if (given === undefined) return false;
  if (!kind.patches) throw usageError(`This ${kind.name} has no patch to check.`, `Leave out ${flagName(given)}.`);
  if (given !== 'check') throw usageError(`${flagName(given)} goes with --check here.`, 'Add --check.');
  return true;
}

/** Access is never taken from an earlier run. */
function retriedJob(kind: LoadedKind, run: Run, options: RetryOptions): Job {
  const { job, id } = run;
  if (run.state.inputLost) {
    throw usageError(`The run ${id} lacks input that arrived too late, and so would a retry.`, 'Start a new run.');
  }
  if (!kind.access && options.access === undefined && job.access !== 'read-only') {
    throw usageError(
      `The run ${id} had ${job.access} access, which a retry does not inherit.`,
      `Give --access ${job.access} again, or --access read-only.`,
    );
  }
  const access = parseAccess(options.access ?? kind.access);
  if (access === 'inherit' && job.sandbox) throw inheritInSandbox();
  const fixed = 'access' in kind.options ? access : (kind.access ?? 'read-only');
  if (access !== fixed) throw usageError(`This ${kind.name} is always ${fixed}.`, 'Leave out --access.');
  if (!statSync(job.cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw usageError(
      `The run ${id} worked in ${job.cwd}, which no longer exists.`,
      'Restore that directory, or start a new run.',
    );
  }
  const change = (agent: Agent): Agent => withLimits(agent, options);
  const seated = {
    ...job,
    ...parseBudget(options, job.budget),
    ...(options.allowNetwork && { allowNetwork: true }),
    access,
    subject: job.subject && { ...job.subject, askedAt: new Date().toISOString() },
    seats: job.seats.map((seat) => ({ ...seat, agent: change(seat.agent) })),
  };
  return kind.readers?.change(seated, change) ?? seated;
}

/** Reopens a run. This alone decides what the next try starts from, whether it runs here or in a worker. */
export async function prepareRetry(kind: LoadedKind, id: string, options: RetryOptions): Promise<Run> {
  return reopenRun(id, await kind.loadShapes(), (run) => {
    const job = retriedJob(kind, run, options);
    if (wantsRecheck(kind, options) && kind.patches) {
      preflight({ ...job, seats: [] });
      return kind.patches.recheck({ ...run, job }, options);
    }
    preflight(job, kind.readers?.of(job));
    return { job, kept: kind.patches?.keptOnRetry(run) };
  });
}
