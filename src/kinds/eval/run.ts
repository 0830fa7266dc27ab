import { mapLimited } from '../../core/concurrency';
import { digest } from '../../core/digest';
import { type Failure, toFailure } from '../../core/errors';
import type { Outcome, RunContext } from '../../core/job';
import { count } from '../../core/text';
import { openRepository } from '../../git/git';
import { redactorFor } from '../../secrets/redactor';
import type { Shape } from '../../structured/shape';
import { Breaker } from '../shared/breaker';
import { blame, Calls, isPostponed } from './calls';
import { Reserve } from './cases/reserve';
import { fewCases } from './cautions';
import { conclusions } from './conclusions';
import { matchPrompt, matchShape, SCREEN_SHAPE, screenPrompt } from './judge';
import { reviewCase } from './reviews';
import { type EvalJob, type EvalState, type JudgedBug, type JudgedCase, type PreparedCase, waiting } from './saved';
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
  const confined = job.seats.filter(({ agent }) => agent.sandbox);
  // A program of the user's own does not say why it failed.
  const isOwnProgram = confined.some(({ name, agent }) => agent.command && cause.message.includes(`${name} failed`));
  const isConfinedByUs = cause.code === 'sandboxed' || isOwnProgram || (cause.code === 'auth' && confined.length > 0);
  return {
    ...cause,
    message: `${count(errors.length, 'case')} left the comparison. ${cause.message}`,
    hint: isConfinedByUs
      ? `${cause.hint} If the agent works outside the sandbox, start again with --no-sandbox.`
      : cause.hint,
  };
}

async function reviewAndMatch(job: EvalJob, trial: Trial, calls: Calls): Promise<void> {
  const { judged } = trial;
  const { reviews, error } = await reviewCase(job, trial.prepared, trial.context, calls);
  judged.reviews = reviews;
  if (error) fail(trial, error);
  else await match(job, trial);
  if (judged.status !== 'compared') judged.notJudged = reviews.flatMap(({ findings }) => findings).length;
}

async function openReserve(job: EvalJob, signal: AbortSignal): Promise<Reserve | undefined> {
  if (!job.reserve) return undefined;
  const { further, limit, ...scope } = job.reserve;
  const { focus, hide, seats } = job;
  const terms = { ...scope, focus, hide, seats, signal, redactor: redactorFor(job) };
  return new Reserve(await openRepository(job.cwd, signal), further, terms, job);
}

export async function runEval(job: EvalJob, context: RunContext): Promise<Outcome & EvalState> {
  const calls = new Calls(context, job.concurrency);
  const trials: Trial[] = [];
  const unfit = [...job.unfit];
  const seats = job.seats.map(({ name }) => name);
  const fields = (): EvalState => {
    const cases = [...trials.map(({ judged }) => judged), ...unfit];
    const replacements = trials.slice(job.cases.length).map(({ prepared }) => prepared);
    return { cases, scores: scoresOf(seats, cases), best: bestSeat(seats, cases), replacements };
  };
  const add = (cases: PreparedCase[], areReplacements = false): void => {
    for (const prepared of cases) {
      const own = calls.forCase(trials.length + 1, areReplacements ? prepared.commit : '');
      trials.push({ prepared, judged: waiting(prepared), context: own });
    }
    context.record(fields());
  };
  let reserve: Reserve | undefined;
  let unreplaced: Failure | undefined;
  /** A failed case keeps its place for a retry. This goes on after the calls have stopped, to reach their saved answers. */
  const replaceDropped = async (): Promise<void> => {
    const missing = (job.reserve?.limit ?? 0) - trials.filter(({ judged }) => judged.status !== 'dropped').length;
    if (missing <= 0 || unreplaced) return;
    try {
      reserve ??= await openReserve(job, context.signal);
      const more = await reserve?.take(missing);
      unfit.push(...(more?.unfit ?? []));
      add(more?.cases ?? [], true);
    } catch (error) {
      unreplaced = blame('The search for further cases', toFailure(error));
    }
  };

  add(job.cases);
  for (let screened = 0, reviewed = 0; screened < trials.length; ) {
    // A budget should buy whole cases, and not the start of many.
    const batch = trials.slice(screened, job.budget ? screened + 1 : undefined);
    await mapLimited(batch, job.concurrency, (trial) => screen(job, trial));
    screened += batch.length;
    await replaceDropped();
    if (!job.budget && screened < trials.length) continue;
    const real = trials.slice(reviewed, screened).filter(({ judged, error }) => judged.status === 'waiting' && !error);
    reviewed = screened;
    await mapLimited(real, Math.ceil(job.concurrency / seats.length), async (trial) => {
      await reviewAndMatch(job, trial, calls);
      context.record(fields());
    });
  }

  const { cases } = fields();
  for (const caution of fewCases(cases)) context.warn(caution);
  const error = failureOf(job, trials, calls.obstacle) ?? unreplaced ?? null;
  const hasAnswer = cases.some(({ bugs }) => bugs.some((bug) => bug.screen));
  return {
    ...fields(),
    status: !error ? 'ok' : hasAnswer ? 'partial' : 'failed',
    answer: error && compared(cases).length === 0 ? null : conclusions(job, cases).join(' '),
    error,
  };
}
