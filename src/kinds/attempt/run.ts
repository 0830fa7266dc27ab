import pLimit from 'p-limit';
import type { Seat } from '../../core/agent';
import { type Failure, toFailure } from '../../core/errors';
import type { Outcome, RunContext } from '../../core/job';
import { paragraphs } from '../../core/text';
import type { Changes } from '../../git/shapes';
import { redactorFor } from '../../secrets/redactor';
import { isDropped } from '../shared/quorum';
import { CheckQueue } from './check-queue';
import { candidatesOf, choose } from './choose';
import { requireCheckSandbox } from './prepare';
import type { AttemptFields, AttemptJob, Work } from './saved';
import { checkWork, hasPatch, recall, type Team, workSeat } from './seat';
import { summarize, verdictOf } from './summary';

type Ending = Outcome & Partial<AttemptFields>;

const STOPPED: Failure = { code: 'cancelled', message: 'It was stopped.', hint: 'Retry the run.' };
const UNCHANGED: Failure = {
  code: 'empty_answer',
  message: 'No agent changed a file.',
  hint: '`cli-agents runs show last` has what they said.',
};
const RETRY_HINT = '`cli-agents runs retry last` makes only the attempts that are missing.';
const RECHECK_HINT = '`cli-agents runs retry last --check CMD` checks the saved patches again.';

function resumeWork({ name }: Seat, { work, checkOnly }: Partial<AttemptFields>): Work {
  const { finished = null, unfinished = null, error = null } = work?.find(({ seat }) => seat === name) ?? {};
  const staysMissing = checkOnly && (!finished || unfinished);
  return { seat: name, finished, unfinished, error: staysMissing ? (error ?? STOPPED) : null };
}

/** An unfinished patch cannot win, but the user may still want it. */
async function checkSaved(work: Work, team: Team): Promise<void> {
  await checkWork(work, team);
  if (!hasPatch(work.unfinished)) return;
  work.unfinished.check = await team.checks.check(work.seat, work.unfinished.changes);
  team.save();
}

export async function runAttempt(
  saved: AttemptJob,
  context: RunContext,
  kept: Partial<AttemptFields>,
  base?: Changes,
): Promise<Ending> {
  const { checkOnly, rulings = [] } = kept;
  const job = checkOnly ? { ...saved, rounds: 1 } : saved;
  const seats = job.seats.map((seat) => ({ seat, work: resumeWork(seat, kept) }));
  const work = seats.map((each) => each.work);
  let untouched = kept.untouched ?? null;
  const save = (): void =>
    context.record({
      work,
      untouched,
      rulings,
      attempts: work.map((each) => summarize(job, each)),
      checkBefore: verdictOf(untouched),
    });
  save();
  requireCheckSandbox(job);

  const checks = new CheckQueue(job, context);
  const team: Team = { job, context, checks, base, save };
  const limit = pLimit(job.concurrency);
  await Promise.all([
    job.check !== null &&
      !untouched &&
      checks.checkUntouched((check) => {
        untouched = check;
        save();
      }),
    ...seats.map(async ({ seat, work: own }) => {
      try {
        await recall(seat, own, context);
        await limit(() => (checkOnly ? checkSaved(own, team) : workSeat(seat, own, team)));
      } catch (error) {
        own.error = context.signal.aborted ? STOPPED : toFailure(error, redactorFor(job));
        save();
      }
    }),
  ]);
  if (context.signal.aborted) return { status: 'cancelled', answer: null, error: STOPPED };

  const reports = seats.map(({ seat, work: { error } }) => ({ seat, error }));
  const failures = reports.flatMap((report) =>
    report.error && !isDropped(report) ? { ...report.error, seat: report.seat.name } : [],
  );
  for (const { seat } of reports.filter(isDropped)) context.warn(`${seat.name} is not signed in, and was left out.`);
  const [failure] = failures;
  const candidates = candidatesOf(work.filter(({ error, finished }) => !error || finished?.check));
  if (candidates.length === 0) {
    const cause = work.every(({ error }) => error) ? work[0]?.error : failure;
    return {
      status: 'failed',
      answer: null,
      error: cause ? { code: cause.code, message: cause.message, hint: cause.hint } : UNCHANGED,
    };
  }
  const obstacle = checks.knownObstacle;
  if (obstacle && checkOnly && candidates.every(({ check }) => check?.cannotStart))
    return { status: 'failed', answer: null, error: obstacle };
  if (obstacle) context.warn(`Without any patch: ${obstacle.message} ${obstacle.hint} ${RECHECK_HINT}`);

  const { winner, reason, ruling, error } = await choose(job, candidates, { untouched, rulings }, context);
  if (ruling && !rulings.includes(ruling)) rulings.push(ruling);
  const answer = paragraphs(winner && `Recommended: the patch of \`${winner}\`.`, reason);
  const missing = failure && {
    code: failure.code,
    message: `${failures.map(({ seat }) => seat).join(', ')} did not finish. ${failure.message}`,
    hint: `${failure.hint} ${RETRY_HINT}`,
  };
  return { status: missing || error ? 'partial' : 'ok', answer, error: missing ?? error ?? null, winner };
}
