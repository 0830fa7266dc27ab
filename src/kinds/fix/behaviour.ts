import { count } from '../../core/text';
import type { AttemptRun } from '../attempt/api';
import {
  attemptBehaviour,
  attemptOutcome,
  keptOnRetry,
  patchOf,
  possibleJudges,
  recheck,
  withApplied,
} from '../attempt/api';
import type { Behaviour, Patch } from '../kind';
import { noteShown, PATCH_SHAPE, withNumbers } from '../review/api';
import { published } from '../shared/published';
import { objectionToApplying } from './applying';
import type { FixOptions } from './options';
import { failsCheck, isOpen } from './outcomes';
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
function keep(run: FixRun, keepOne: (attempt: AttemptRun) => Try, keepsTests = false): Partial<FixFields> {
  const tries = (run.state.tries ?? []).map((own) => ({
    ...keepOne(attemptOf(run, own)),
    winner: own.winner,
    tests: keepsTests ? own.tests : undefined,
  }));
  return { ...attemptFields(tries, 1), tries };
}

function failsGate({ state }: FixRun): boolean {
  const { winner, work = [], findings = [], secondLook, error } = state;
  // Whether those findings hold is not known, which is exit 4.
  if (!secondLook || secondLook.state.error || error?.code === 'budget') return false;
  return findings.some(isOpen) || failsCheck(work.find(({ seat }) => seat === winner)?.finished);
}

function outcome({ job, state }: FixRun): string | null {
  if (job.chosen.length === 0) return 'nothing to fix';
  const { winner, work = [], findings = [], secondLook } = state;
  if (!winner) return attemptOutcome(state);
  if (failsCheck(work.find(({ seat }) => seat === winner)?.finished)) return 'no patch passed';
  if (!secondLook) return 'no second look';
  const asked = findings.filter(({ state }) => state !== 'new');
  const brought = findings.filter((finding) => finding.state === 'new' && isOpen(finding)).length;
  return `${asked.filter((finding) => !isOpen(finding)).length} of ${asked.length} fixed${brought > 0 ? `, ${brought} new` : ''}`;
}

export const fixBehaviour: Behaviour<FixJob, FixOptions, FixFields> = {
  prepare: prepareFix,
  run: runFix,
  patches: {
    of: patch,
    keptOnRetry: (run) => keep(run, keptOnRetry, true),
    recheck(run, options) {
      const { job } = recheck(attemptOf(run), options);
      const hasFinished = ({ state }: AttemptRun): boolean => Boolean(state.winner);
      const kept = keep(run, (each) =>
        hasFinished(each) ? recheck(each, options).kept : { ...keptOnRetry(each), untouched: null, checkOnly: true },
      );
      return { job: { ...run.job, ...job, kind: 'fix', rounds: run.job.rounds }, kept: { ...kept, checkOnly: true } };
    },
    objection: objectionToApplying,
    applying: ({ job, state }) => (!state.winner || state.applied ? 'no' : job.apply ? 'if-whole' : 'ask'),
  },
  documentType: 'report',
  document: published(reportDocument),
  print: printReport,
  show: (run, screen) => screen.markdown(published(reportDocument)(run)),
  withSequel(saved) {
    const run = withApplied(saved);
    const isApplied = run.state.attempts?.some(({ seat, applied }) => applied && seat === run.state.winner);
    return isApplied ? { ...run, state: { ...run.state, applied: true } } : run;
  },
  page: async (run) => (await import('./page')).fixPage(run, failsGate(run)),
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
      schema: PATCH_SHAPE.schema,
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
