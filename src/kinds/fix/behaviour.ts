import { count } from '../../core/text';
import type { AttemptRun } from '../attempt/api';
import { attemptBehaviour, attemptOutcome, keptOnRetry, patchOf, possibleJudges, recheck } from '../attempt/api';
import type { Behaviour, Patch } from '../kind';
import { noteShown, SECOND_LOOK_SHAPE, withNumbers } from '../review/api';
import { published } from '../shared/published';
import type { FixOptions } from './options';
import { isOpen } from './outcomes';
import { prepareFix } from './prepare';
import { printReport, reportDocument } from './report';
import { attemptFields, runFix } from './run';
import { asAttempt, type FixFields, type FixJob, type FixRun, type Try } from './saved';

const attemptOf = (run: FixRun, own: Try = {}): AttemptRun => ({
  ...run,
  job: asAttempt(run.job),
  state: { ...run.state, ...own },
});

function patch(run: FixRun, seat: string | undefined): Patch {
  const found = patchOf(attemptOf(run), seat);
  const { findings = [], winner } = run.state;
  const open = findings.filter(isOpen).length;
  const doubt = found.seat === winner ? open > 0 && `leaves ${count(open, 'finding')} open` : 'has had no second look';
  return { ...found, warnings: [...found.warnings, ...(doubt ? [`The patch of ${found.seat} ${doubt}.`] : [])] };
}

/** The second looks are not kept, since the journal answers their calls. */
function keep(run: FixRun, keepOne: (attempt: AttemptRun) => Try): Partial<FixFields> {
  const tries = (run.state.tries ?? []).map((own) => ({ ...keepOne(attemptOf(run, own)), winner: own.winner }));
  return { ...attemptFields(tries, 1), tries };
}

function failsGate({ state }: FixRun): boolean {
  const { winner, attempts = [], findings = [], secondLook, error } = state;
  // Whether those findings hold is not known, which is exit 4.
  if (!secondLook || secondLook.state.error || error?.code === 'budget') return false;
  return findings.some(isOpen) || attempts.some(({ seat, check }) => seat === winner && check === 'failed');
}

function outcome({ job, state }: FixRun): string | null {
  if (job.chosen.length === 0) return 'nothing to fix';
  const { winner, attempts = [], findings = [], secondLook } = state;
  if (!winner) return attemptOutcome(state);
  if (attempts.some(({ seat, check }) => seat === winner && check === 'failed')) return 'no patch passed';
  if (!secondLook) return 'no second look';
  return `${findings.filter((finding) => !isOpen(finding)).length} of ${findings.length} fixed`;
}

export const fixBehaviour: Behaviour<FixJob, FixOptions, FixFields> = {
  prepare: prepareFix,
  run: runFix,
  patches: {
    of: patch,
    keptOnRetry: (run) => keep(run, keptOnRetry),
    recheck(run, options) {
      const { job } = recheck(attemptOf(run), options);
      const hasFinished = ({ state }: AttemptRun): boolean => Boolean(state.winner);
      const kept = keep(run, (each) =>
        hasFinished(each) ? recheck(each, options).kept : { ...keptOnRetry(each), untouched: null, checkOnly: true },
      );
      return { job: { ...run.job, ...job, kind: 'fix', rounds: run.job.rounds }, kept: { ...kept, checkOnly: true } };
    },
    applying: ({ job, state }) => (!state.winner || state.applied ? 'no' : job.apply ? 'if-whole' : 'ask'),
  },
  documentType: 'report',
  document: published(reportDocument),
  print: printReport,
  show: (run, screen) => screen.markdown(published(reportDocument)(run)),
  page: async (run) => (await import('./page')).fixPage(run),
  outcome,
  // Its report has the review's numbers, and those of what the patch brought in.
  noteShown: ({ job, state }, cwd) =>
    noteShown(
      job.reviewed.id,
      job.subject,
      [...withNumbers(job.reviewed.state.findings), ...(state.findings ?? [])],
      cwd,
    ),
  handOver: (run) => ({ question: run.job.task, result: run.state.winner ? reportDocument(run) : null }),
  failsGate,
  describeStage: (label) =>
    label.step === 'review' ? 'second look' : (attemptBehaviour.describeStage?.(label) ?? label.step),
  plannedCalls: (job) => [
    ...attemptBehaviour.plannedCalls(asAttempt(job)),
    ...job.reviewed.job.seats.map((seat) => ({
      seat: { ...seat, name: `${seat.name} (second look)` },
      access: 'read-only' as const,
      schema: SECOND_LOOK_SHAPE.schema,
    })),
  ],
  readers: {
    of: (job) => [...possibleJudges(job), ...job.reviewed.job.seats.map(({ agent }) => agent)],
    change(job, change) {
      const seats = job.reviewed.job.seats.map((seat) => ({ ...seat, agent: change(seat.agent) }));
      const reviewed = { ...job.reviewed, job: { ...job.reviewed.job, seats } };
      return { ...job, judge: job.judge && change(job.judge), reviewed };
    },
  },
};
