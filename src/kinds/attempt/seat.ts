import { findManifest } from '../../agents';
import type { Seat } from '../../core/agent';
import { type Failure, toFailure } from '../../core/errors';
import { type CallOrder, callSession, type RecordedCall, type RunContext, type Session } from '../../core/job';
import type { Changes } from '../../git/shapes';
import { redactorFor } from '../../secrets/redactor';
import { cautions } from './cautions';
import { checkPatch, stoppedBy } from './check';
import type { CheckQueue } from './check-queue';
import { patchFault } from './masks';
import { possibleJudges } from './prepare';
import { againPrompt, taskPrompt } from './prompts';
import { type OpenRunner, openRunner } from './runner';
import type { AttemptJob, Round, Work } from './saved';
import { passesBothWays } from './standing';
import { inWorkCopy, type WorkCopy } from './work-copy';

/** What the seats of one run share. */
export interface Team {
  job: AttemptJob;
  context: RunContext;
  checks: CheckQueue;
  /** Edits that each seat starts with, and that its patch includes. */
  base?: Changes;
  /** Called after each step has been written to a seat's `Work`. */
  save(): void;
}

const orderOf = (seat: Seat, round: number, callId: string): CallOrder => ({
  seat,
  step: 'attempt',
  round,
  prompt: '',
  dependsOn: callId,
  masksKeys: true,
});

export const hasPatch = (round: Round | null): round is Round => round !== null && round.changes.files.length > 0;

function nextStep(job: AttemptJob, round: Round | null): 'call' | 'check' | 'done' {
  if (round === null) return 'call';
  if (job.check === null || !hasPatch(round)) return 'done';
  if (round.check === null) return 'check';
  return passesBothWays(round.check) || round.check.cannotStart || round.tickets.length >= job.rounds ? 'done' : 'call';
}

export const isDone = (job: AttemptJob, { finished }: Work): boolean => nextStep(job, finished) === 'done';

/** Makes the calls and cautions behind a kept patch count as this run's. Nothing is paid. */
export async function recall(seat: Seat, work: Work, context: RunContext): Promise<void> {
  for (const [index, callId] of work.finished?.tickets.entries() ?? []) {
    const order = orderOf(seat, index + 1, callId);
    if (context.isAnswered(order)) await context.call(order);
  }
  for (const caution of (work.unfinished ?? work.finished)?.cautions ?? []) context.warn(caution);
}

/** Checks the seat's finished patch, if that is still to be done. */
export async function checkWork(work: Work, { job, checks, save }: Team): Promise<void> {
  const { finished } = work;
  if (!finished || nextStep(job, finished) !== 'check') return;
  finished.check = await checks.check(work.seat, finished.changes);
  // A later round that broke off was only to make it pass.
  if (passesBothWays(finished.check)) Object.assign(work, { unfinished: null, error: null });
  save();
}

function keepRound(work: Work, round: Round, error: Failure | null): void {
  // The patch is the answer here, so a seat need not also describe it.
  if (!error || (error.code === 'empty_answer' && hasPatch(round))) {
    Object.assign(work, { finished: round, unfinished: null });
    return;
  }
  work.error = error;
  const { base64 } = round.changes;
  // A retry that gets less far must not replace what was paid for.
  if (base64 !== work.finished?.changes.base64 && base64.length > (work.unfinished?.changes.base64.length ?? 0))
    work.unfinished = round;
}

/** Only where our sandbox confines what is run, and the agent can be allowed the one script. */
function runnerFor({ agent }: Seat, workCopy: WorkCopy, { job, context, checks }: Team): OpenRunner | null {
  if (job.check === null || job.unsandboxedCheck || !findManifest(agent).takesRunner) return null;
  return openRunner(workCopy, (command, changes, signal) => {
    const own = { ...job, check: command || job.check, isSeats: true as const };
    const stoppable = stoppedBy(signal, context);
    return new Promise((resolve, reject) => {
      // A seat that has ended does not wait for its turn.
      const giveUp = (): void => reject(signal.reason);
      signal.throwIfAborted();
      signal.addEventListener('abort', giveUp, { once: true });
      checks
        .inTurn(() => {
          signal.removeEventListener('abort', giveUp);
          stoppable.signal.throwIfAborted();
          return checkPatch(own, changes.files.length > 0 ? changes : null, stoppable);
        })
        .then(resolve, reject);
    });
  });
}

/** One call in the seat's copy. Its patch is saved before the call counts as made. */
async function playRound(
  seat: Seat,
  work: Work,
  workCopy: WorkCopy,
  session: Session | null,
  team: Team,
): Promise<Session | null> {
  const { place, recorder, preparedFiles } = workCopy;
  const { job, context, save } = team;
  const runner = runnerFor(seat, workCopy, team);
  const failed = work.finished?.check;
  const prompt = failed
    ? againPrompt(job, seat, failed, session !== null, runner?.file)
    : taskPrompt(job, seat, runner?.file);
  const earlier = work.finished?.tickets ?? [];
  const callId = crypto.randomUUID();
  const keepWork = async (call: RecordedCall): Promise<void> => {
    await runner?.stop();
    try {
      const changes = await recorder.changes();
      const noted = cautions(seat.name, changes, preparedFiles);
      for (const caution of noted) context.warn(caution);
      const round = { tickets: [...earlier, callId], changes, account: call.text, check: null };
      const all = [...new Set([...(work.finished?.cautions ?? []), ...noted])];
      keepRound(work, { ...round, ...(all.length > 0 && { cautions: all }) }, patchFault(job, changes) ?? call.error);
    } catch (error) {
      work.error = toFailure(error, redactorFor(job));
    }
    save();
  };
  const call = await context.call({
    ...orderOf(seat, earlier.length + 1, callId),
    prompt,
    session,
    copy: runner ? { ...place, runner: { file: runner.file, requests: runner.requests } } : place,
    keepsReserve: possibleJudges(job).length > 0,
    keepWork,
  });
  await runner?.stop();
  // A call that the budget stopped was never made.
  if (call.error?.code === 'budget') {
    work.error = call.error;
    save();
  }
  return callSession(call);
}

/** Takes one seat through its rounds, from where `work` stands to its end. */
export async function workSeat(seat: Seat, work: Work, team: Team): Promise<void> {
  const { job, context, checks, save } = team;
  await checkWork(work, team);
  if (isDone(job, work)) return;
  await inWorkCopy(job, context, async (workCopy) => {
    await workCopy.recorder.begin();
    const soFar = work.finished?.changes ?? team.base;
    if (soFar) await workCopy.recorder.replay(soFar);
    work.error = await checks.findObstacle();
    if (work.error) return save();
    let session: Session | null = null;
    while (!work.error && !isDone(job, work)) {
      context.signal.throwIfAborted();
      session = await playRound(seat, work, workCopy, session, team);
      if (!work.error) await checkWork(work, team);
    }
  });
}
