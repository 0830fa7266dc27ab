import { mapLimited } from '../../core/concurrency';
import { digest } from '../../core/digest';
import type { Failure } from '../../core/errors';
import type { Outcome, RunContext } from '../../core/job';
import { count } from '../../core/text';
import type { Shape } from '../../structured/shape';
import { Breaker } from '../shared/breaker';
import { blame, Calls, isPostponed } from './calls';
import { fewCases } from './cautions';
import { conclusions } from './conclusions';
import { matchPrompt, matchShape, SCREEN_SHAPE, screenPrompt } from './judge';
import { reviewCase } from './reviews';
import { type EvalFields, type EvalJob, type JudgedBug, type JudgedCase, type PreparedCase, waiting } from './saved';
import { bestSeat, compared, scoresOf } from './scores';

const NO_FINDING = { matches: [], reason: 'No seat reported anything.' };

/** One case on its way. */
interface Trial {
  prepared: PreparedCase;
  judged: JudgedCase;
  context: RunContext;
  error?: Failure;
}

function fail(trial: Trial, error: Failure): void {
  trial.error = error;
  if (!isPostponed(error)) Object.assign(trial.judged, { status: 'failed', reason: error.message });
}

/** Null if the case has failed. */
async function askJudge<Value>(
  { judge }: EvalJob,
  trial: Trial,
  question: { step: string; round: number; prompt: string; dependsOn?: string },
  shape: Shape<Value>,
): Promise<Value | null> {
  const { value, error } = await new Breaker(trial.context).ask(judge, shape, async () => question);
  if (error) fail(trial, blame('The judge', error));
  return error ? null : value;
}

async function screen(job: EvalJob, trial: Trial): Promise<void> {
  const { prepared, judged } = trial;
  for (const [round, bug] of prepared.bugs.entries()) {
    const answer = await askJudge(
      job,
      trial,
      { step: 'screen', round, prompt: screenPrompt(prepared, bug) },
      SCREEN_SHAPE,
    );
    if (!answer) return;
    Object.assign(judged.bugs[round] ?? {}, { screen: answer });
  }
  if (judged.bugs.some((bug) => bug.screen?.real)) return;
  judged.status = 'dropped';
  judged.reason =
    judged.bugs
      .map((bug) => bug.screen?.reason)
      .join(' ')
      .trim() || 'The judge found no bug in it.';
}

async function match(job: EvalJob, trial: Trial): Promise<void> {
  const { prepared, judged } = trial;
  const findings = judged.reviews.flatMap((review) => review.findings);
  const verdicts: JudgedBug['verdict'][] = [];
  for (const [round, bug] of prepared.bugs.entries()) {
    if (!judged.bugs[round]?.screen?.real) continue;
    const question = { step: 'match', round, dependsOn: digest(findings.map(({ id }) => id)) };
    const prompt = matchPrompt(prepared, bug, findings);
    const answer =
      findings.length === 0 ? NO_FINDING : await askJudge(job, trial, { ...question, prompt }, matchShape(findings));
    if (!answer) return;
    const matched = new Set<string | undefined>(answer.matches);
    const catchers = judged.reviews.filter((review) => review.findings.some(({ id }) => matched.has(id)));
    verdicts[round] = { caughtBy: catchers.map(({ seat }) => seat), ...answer };
  }
  for (const [index, bug] of judged.bugs.entries()) bug.verdict = verdicts[index] ?? null;
  judged.status = 'compared';
}

function failureOf(job: EvalJob, trials: Trial[], obstacle: Failure | undefined): Failure | null {
  const errors = trials.flatMap(({ error }) => error ?? []);
  const [first] = errors;
  if (!first) return null;
  const cause = obstacle ?? first;
  const isConfinedByUs = cause.code === 'sandboxed' || (cause.code === 'auth' && job.hiding.seats.length > 0);
  return {
    ...cause,
    message: `${count(errors.length, 'case')} left the comparison. ${cause.message}`,
    hint: isConfinedByUs
      ? `${cause.hint} If the agent works outside the sandbox, start again with --no-sandbox.`
      : cause.hint,
  };
}

export async function runEval(job: EvalJob, context: RunContext): Promise<Outcome & EvalFields> {
  const calls = new Calls(context, job.concurrency);
  const trials = job.cases.map(
    (prepared, index): Trial => ({ prepared, judged: waiting(prepared), context: calls.forCase(index + 1) }),
  );
  const cases = [...trials.map(({ judged }) => judged), ...job.unfit];
  const seats = job.seats.map(({ name }) => name);
  const fields = (): EvalFields => ({ cases, scores: scoresOf(seats, cases), best: bestSeat(seats, cases) });

  context.record(fields());
  // A budget should buy whole cases, and not the start of many.
  for (const batch of job.budget ? trials.map((trial) => [trial]) : [trials]) {
    await mapLimited(batch, job.concurrency, (trial) => screen(job, trial));
    const real = batch.filter(({ judged, error }) => judged.status === 'waiting' && !error);
    await mapLimited(real, Math.ceil(job.concurrency / seats.length), async (trial) => {
      const { reviews, error } = await reviewCase(job, trial.prepared, trial.context, calls);
      trial.judged.reviews = reviews;
      if (error) fail(trial, error);
      else await match(job, trial);
      context.record(fields());
    });
  }

  for (const caution of fewCases(cases)) context.warn(caution);
  const error = failureOf(job, trials, calls.obstacle);
  const hasAnswer = cases.some(({ bugs }) => bugs.some((bug) => bug.screen));
  return {
    ...fields(),
    status: !error ? 'ok' : hasAnswer ? 'partial' : 'failed',
    answer: error && compared(cases).length === 0 ? null : conclusions(job, cases).join(' '),
    error,
  };
}
