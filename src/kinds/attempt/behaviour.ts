import type { Behaviour } from '../kind';
import { published } from '../shared/published';
import { withApplied } from './applied';
import { sharingSetup } from './check';
import { candidatesOf } from './choose';
import { isEligible } from './judge';
import type { AttemptOptions } from './options';
import { attemptOutcome } from './outcome';
import { patchOf } from './patch';
import { possibleJudges, prepareAttempt } from './prepare';
import { keptOnRetry, recheck } from './reopen';
import { printReport, reportDocument } from './report';
import { runAttempt } from './run';
import type { AttemptFields, AttemptJob } from './saved';
import { latestRound } from './summary';

export const attemptBehaviour: Behaviour<AttemptJob, AttemptOptions, AttemptFields> = {
  prepare: prepareAttempt,
  run: (job, context, kept) => sharingSetup(context, () => runAttempt(job, context, kept)),
  patches: { of: patchOf, keptOnRetry, recheck },
  documentType: 'report',
  document: published(reportDocument),
  print: printReport,
  show: (run, screen) => screen.markdown(published(reportDocument)(run)),
  withSequel: withApplied,
  page: async (run) => (await import('./page')).attemptPage(run),
  outcome: ({ state }) => attemptOutcome(state),
  handOver: (run) => ({
    question: run.job.task,
    result: run.state.work?.some(latestRound) ? reportDocument(run) : null,
  }),
  failsGate({ state }) {
    const candidates = candidatesOf(state.work ?? []);
    return state.status !== 'failed' && candidates.length > 0 && !candidates.some(isEligible);
  },
  describeStage({ step, round }) {
    if (step === 'attempt') return round > 1 ? `round ${round}` : '';
    return step === 'synthesis' ? 'judge' : step;
  },
  plannedCalls: (job) => [
    ...job.seats.map((seat) => ({ seat })),
    ...possibleJudges(job)
      .slice(0, 1)
      .map((agent) => ({
        seat: { name: 'judge', agent: { ...agent, role: null }, optional: false },
        access: 'read-only' as const,
      })),
  ],
  readers: {
    of: possibleJudges,
    change: (job, change) => ({ ...job, judge: job.judge && change(job.judge) }),
  },
};
