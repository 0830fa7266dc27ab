import type { CallLabel } from '../../core/result';
import { count, paragraphs, withFinalNewline } from '../../core/text';
import { currentCalls, type Run } from '../../runs/run';
import { redactorFor } from '../../secrets/redactor';
import type { Behaviour, PlannedCall, Screen } from '../kind';
import { withMarks } from '../shared/citations/wording';
import { published } from '../shared/published';
import { quoteMarkdown } from '../shared/quote';
import { isSynthesis, unreplacedCalls } from '../shared/steps';
import { wholeTurns } from './discussion';
import type { DebateOptions } from './options';
import { possibleSynthesizers, prepareCouncil } from './prepare';
import { allTopics, quoteTurns } from './prompts';
import { runCouncil } from './run';
import type { CouncilJob, CouncilState } from './saved';
import { earlierSections, ownSections } from './sections';
import type { CouncilRecord } from './transcript';
import { renderTranscript, turnsInOrder } from './transcript';

type CouncilRun = Run<CouncilJob, CouncilState>;

function recordOf(run: CouncilRun): CouncilRecord {
  const { state } = run;
  const unfinished = state.status === 'running' ? 'It has not ended yet.' : 'It was stopped before it finished.';
  return {
    calls: currentCalls(run),
    unreplaced: unreplacedCalls(run),
    paidFor: state.calls,
    ending: state.ending ?? unfinished,
  };
}

const shownJob = ({ job }: CouncilRun): CouncilRun['job'] => redactorFor(job).data(job);

const transcript = published((run: CouncilRun) => renderTranscript(shownJob(run), recordOf(run)));

const show = (run: CouncilRun, screen: Screen): Promise<void> =>
  screen.isTerminal
    ? screen.sections(ownSections(shownJob(run), recordOf(run), 'first'))
    : screen.markdown(transcript(run));

const hasSynthesis = (run: CouncilRun): boolean => currentCalls(run).some((call) => isSynthesis(call) && !call.error);

function outcome(run: CouncilRun): string | null {
  const turns = currentCalls(run).filter((call) => !isSynthesis(call) && !call.error);
  if (turns.length === 0) return null;
  const amount = (field: 'round' | 'seat'): number => new Set(turns.map((turn) => turn[field])).size;
  const held = run.job.kind === 'debate' ? count(amount('round'), 'round') : count(amount('seat'), 'answer');
  return hasSynthesis(run) ? `${held}, synthesis` : held;
}

/** Without names, like all that a model reads of a council. */
function handOver(run: CouncilRun): ReturnType<Behaviour['handOver']> {
  const { job } = run;
  const calls = [...currentCalls(run), ...unreplacedCalls(run)].filter(({ error }) => !error);
  const turns = quoteTurns(job, wholeTurns(turnsInOrder(job, calls)));
  const discussion =
    turns.length === 0 ? null : paragraphs(...turns.map(({ label, text }) => `${label}:\n\n${quoteMarkdown(text)}`));
  return { question: allTopics(job), result: calls.findLast(isSynthesis)?.text ?? discussion };
}

async function print(run: CouncilRun, screen: Screen): Promise<void> {
  const { job, state } = run;
  if (state.answer === null) return;
  const marked = screen.isTerminal ? currentCalls(run).findLast(isSynthesis)?.cited : undefined;
  if (job.schema && !job.printsPath) screen.json(withFinalNewline(state.answer));
  else if (!job.printsPath)
    await (hasSynthesis(run) || !screen.isTerminal
      ? screen.markdown(withMarks(state.answer, marked))
      : show(run, screen));
  else if (state.outputFailed) await screen.markdown(transcript(run));
  else screen.text(`${job.output}\n`);
}

function plannedCalls({ seats, synthesizer: agent }: CouncilJob): PlannedCall[] {
  const calls = seats.map((seat) => ({ seat }));
  if (!agent) return calls;
  return [...calls, { seat: { name: `${agent.profile} (synthesis)`, agent, optional: false }, access: 'read-only' }];
}

function describeStage({ step, round }: CallLabel): string {
  if (step === 'turn') return `round ${round}`;
  return step === 'answer' ? '' : step;
}

export const councilBehaviour = (kind: CouncilJob['kind']): Behaviour<CouncilJob, DebateOptions, CouncilState> => ({
  prepare: (options, preparation) => prepareCouncil(kind, options, preparation),
  run: runCouncil,
  documentType: 'transcript',
  document: transcript,
  print,
  show,
  page: async (run) => (await import('./page')).councilPage(run, recordOf(run)),
  outcome,
  handOver,
  thread: (run) => [...earlierSections(shownJob(run)), ...ownSections(shownJob(run), recordOf(run), 'last')],
  answersInJson: ({ schema }) => schema !== undefined,
  describeStage,
  plannedCalls,
  readers: {
    of: possibleSynthesizers,
    change: (job, change) => ({ ...job, synthesizer: job.synthesizer && change(job.synthesizer) }),
  },
});
