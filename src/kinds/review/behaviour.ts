import { parseChoice } from '../../core/choice';
import type { CallLabel } from '../../core/result';
import { paragraphs } from '../../core/text';
import { toResult } from '../../runs/run';
import type { Behaviour, Screen } from '../kind';
import { outsideSeat } from '../shared/voices';
import { findCurrentReview, patchedSince, reviewToContinue } from './current/lookup';
import { noteShown } from './current/shown';
import { placeOf } from './current/subject';
import { findingsAsTheyStand, withDismissedNow } from './dismissals/current';
import { EMPTY_REVIEW } from './empty-result';
import { REVIEW_SHAPE } from './findings/answer';
import { forecast } from './forecast';
import { failsGate, stands } from './gate';
import type { ReviewOptions } from './options';
import { REVIEW_FORMATS } from './options';
import { reviewOutcome } from './outcome';
import { namedVerifiers, prepareReviewJob } from './prepare';
import { type ReportOptions, renderReport } from './report';
import { STEP_SUMMARY_ROOM } from './report/markdown';
import { runReview } from './run';
import type { ReviewFormat, ReviewJob, ReviewState } from './saved';
import type { ReviewRun } from './second-look/plan';
import { VERDICTS_SHAPE } from './verify/answer';

const JSON_FORMATS: ReviewFormat[] = ['sarif', 'github-review', 'rdjson', 'gitlab'];

const render = (run: ReviewRun, options?: ReportOptions): string =>
  renderReport(run.job, toResult(run, EMPTY_REVIEW), options);

/** The commands reach only the current review, so no other may be cut down to its list. */
const canTriage = async ({ id, job }: ReviewRun): Promise<boolean> =>
  (
    await placeOf(job.cwd)
      .then(findCurrentReview)
      .catch(() => undefined)
  )?.id === id;

async function printReport(run: ReviewRun, screen: Screen, triage = false): Promise<void> {
  const { format } = run.job.review;
  const report = render(run, { ...(await screen.style()), triage });
  if (JSON_FORMATS.includes(format)) screen.json(report);
  // The annotations are meant as commands; the report itself keeps a model's text from being one.
  else if (format === 'github') screen.raw(report);
  else screen.report(report);
}

/** A review's rounds are the parts of the change, and then the batches of findings. */
function describeStage({ step, round }: CallLabel): string {
  if (step === 'verify') return round > 1 ? `verify ${round}` : step;
  return [round > 1 && `part ${round}`, step !== 'review' && step].filter(Boolean).join(' ');
}

export const reviewBehaviour: Behaviour<ReviewJob, ReviewOptions, ReviewState> = {
  prepare: prepareReviewJob,
  run: (job, context) => runReview(job, context),
  parent: async (named, options, cwd) =>
    named === undefined ? reviewToContinue(options, cwd) : patchedSince(named, await placeOf(cwd)),
  noteShown: ({ id, job, state }, cwd) => noteShown(id, job.subject, state.findings ?? [], cwd),
  documentType: 'report',
  document: render,
  outcome: reviewOutcome,
  async handOver(run, context) {
    const findings = (await findingsAsTheyStand(run, context)).filter(stands);
    const standing = { ...run, state: { ...run.state, gone: [], outside: [] } };
    return {
      question: paragraphs(`Review ${run.job.review.description}.`, run.job.review.focus),
      result: ['ok', 'partial'].includes(run.state.status) ? render(standing, { format: 'markdown', findings }) : null,
    };
  },
  async print(run, screen) {
    await printReport(run, screen, screen.isTerminal && (await canTriage(run)));
    if (run.job.review.format === 'github')
      screen.stepSummary(render(run, { format: 'markdown', room: STEP_SUMMARY_ROOM }));
  },
  async show(run, screen) {
    if (run.state.status !== 'running') await printReport(run, screen);
  },
  withSequel: withDismissedNow,
  page: async (run) => (await import('./page')).reviewPage(run),
  failsGate: (run) => failsGate(run.job.review, toResult(run, EMPTY_REVIEW)),
  describeStage,
  forecast,
  inFormat: (run, format) => ({
    ...run,
    job: { ...run.job, review: { ...run.job.review, format: parseChoice('--format', format, REVIEW_FORMATS) } },
  }),
  plannedCalls: ({ seats, review }) => [
    ...seats.map((seat) => ({ seat, schema: REVIEW_SHAPE.schema })),
    ...namedVerifiers(review).map((agent) => ({
      seat: { ...outsideSeat(agent), name: `${agent.profile} (verify)` },
      schema: VERDICTS_SHAPE.schema,
    })),
  ],
  readers: {
    of: ({ review }) => namedVerifiers(review),
    change(job, change) {
      const [agent] = namedVerifiers(job.review);
      return agent ? { ...job, review: { ...job.review, verify: { agent: change(agent) } } } : job;
    },
  },
};
