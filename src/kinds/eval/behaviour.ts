import { count } from '../../core/text';
import { redactorFor } from '../../secrets/redactor';
import type { Behaviour, Screen } from '../kind';
import { REVIEW_SHAPE } from '../review/api';
import { published } from '../shared/published';
import { forecast } from './forecast';
import { SCREEN_SHAPE } from './judge';
import type { EvalOptions } from './options';
import { prepareEval } from './prepare';
import { renderReport } from './report';
import { runEval } from './run';
import type { EvalJob, EvalRun, EvalState } from './saved';
import { scoreOf } from './scores';

const hasCases = ({ state }: EvalRun): boolean => state.cases !== undefined;

async function printReport(run: EvalRun, screen: Screen): Promise<void> {
  // The warnings have gone to stderr.
  if (hasCases(run))
    screen.report(redactorFor(run.job).content(renderReport(run, await screen.style(), run.state.warnings)));
}

function outcome({ job, state }: EvalRun): string | null {
  const { caught, of } = scoreOf(
    job.seats.map(({ name }) => name),
    state.cases ?? [],
  );
  return of > 0 ? `${caught} of ${count(of, 'bug')} caught` : state.status === 'ok' ? 'every case dropped' : null;
}

export const evalBehaviour: Behaviour<EvalJob, EvalOptions, EvalState> = {
  prepare: prepareEval,
  run: runEval,
  documentType: 'report',
  document: (run) => (hasCases(run) ? published<EvalRun>(renderReport)(run) : null),
  print: printReport,
  show: printReport,
  page: async (run) => (await import('./page')).evalPage(run),
  outcome,
  handOver: (run) => ({
    question: "Which reviewers catch this repository's past bugs?",
    result: run.state.answer === null ? null : renderReport(run),
  }),
  forecast,
  describeStage: ({ step, round }, job) =>
    `${step} of case ${round}${job && (round ?? 0) <= job.cases.length ? `/${job.cases.length}` : ''}`,
  plannedCalls: ({ seats, judge }) => [
    ...seats.map((seat) => ({ seat, schema: REVIEW_SHAPE.schema })),
    { seat: { ...judge, name: `${judge.name} (judge)` }, schema: SCREEN_SHAPE.schema },
  ],
  readers: {
    of: ({ judge }) => [judge.agent],
    change: (job, change) => ({ ...job, judge: { ...job.judge, agent: change(job.judge.agent) } }),
  },
};
