// What a retry takes over from the run as it stood.
// Limit: submodules, nested repositories and filtered files are taken as they are by then.
import { usageError } from '../../core/errors';
import { parseLimit } from '../../core/numbers';
import type { CheckOptions } from '../kind';
import { candidatesOf } from './choose';
import { idOf, isEligible } from './judge';
import { requireCheckSandbox } from './prepare';
import type { AttemptRun } from './report';
import type { AttemptFields, AttemptJob, Check, Round, Ruling, Work } from './saved';
import { hasPatch, isDone } from './seat';
import { parseCommand } from './settings';
import { summarize, verdictOf } from './summary';

/** An earlier release saved a ruling only as the winner, and the answer from its second paragraph on. */
function rulingsOf({ state }: AttemptRun): Ruling[] {
  if (state.rulings) return state.rulings;
  const last = state.calls.findLast(({ current }) => current);
  if (!state.winner || !last || last.step === 'attempt' || last.error) return [];
  const among = candidatesOf(state.work ?? []).flatMap((each) => (isEligible(each) ? idOf(each) : []));
  return [{ winner: state.winner, reason: (state.answer ?? '').split('\n\n').slice(1).join('\n\n'), among }];
}

function keep(run: AttemptRun, holds: (check: Check) => boolean): Partial<AttemptFields> {
  const { job, state } = run;
  const kept = (check: Check | null | undefined): Check | null => (check && holds(check) ? check : null);
  const keptRound = (round: Round | null): Round | null => round && { ...round, check: kept(round.check) };
  const work = (state.work ?? []).map(
    (each): Work => ({ ...each, finished: keptRound(each.finished), unfinished: keptRound(each.unfinished) }),
  );
  const untouched = kept(state.untouched);
  const attempts = work.map((each) => summarize(job, each));
  return { work, untouched, rulings: rulingsOf(run), attempts, checkBefore: verdictOf(untouched) };
}

/** What a check lacked may have been installed since. */
export function keptOnRetry(run: AttemptRun): Partial<AttemptFields> {
  const { job, state } = run;
  // An earlier release checked with the network and old builds, so a seat is not paid on the strength of that.
  const isOutdated = job.allowNetwork === undefined && state.work?.some((work) => !isDone(job, work));
  return keep(run, (check) => !check.cannotStart && !(isOutdated && check === state.untouched));
}

export function recheck(run: AttemptRun, options: CheckOptions): { job: AttemptJob; kept: Partial<AttemptFields> } {
  const job: AttemptJob = {
    ...run.job,
    check: parseCommand('--check', options.check),
    ...(options.setup !== undefined && { setup: parseCommand('--setup', options.setup), sandboxedSetup: false }),
    checkTimeoutMs: parseLimit('--check-timeout', options.checkTimeout) ?? run.job.checkTimeoutMs,
    unsandboxedCheck: options.unsandboxedCheck ?? (run.job.check !== null && run.job.unsandboxedCheck),
  };
  if (!run.state.work?.some(({ finished, unfinished }) => hasPatch(finished) || hasPatch(unfinished)))
    throw usageError(`The run ${run.id} has no patch to check.`, 'Start a new attempt with that --check.');
  requireCheckSandbox(job);
  return { job, kept: { ...keep({ ...run, job }, () => false), checkOnly: true } };
}
