import type { CallLabel } from '../../core/result';
import { count, paragraphs, withFinalNewline } from '../../core/text';
import { currentCalls, type Run } from '../../runs/run';
import { redactorFor } from '../../secrets/redactor';
import type { Behaviour, PlannedCall, Screen } from '../kind';
import { withMarks } from '../shared/citations/wording';
import { published } from '../shared/published';
import { quoteMarkdown } from '../shared/quote';
import { isLateVote, isSynthesis, unreplacedCalls } from '../shared/steps';
import { wholeTurns } from './discussion';
import { forecast } from './forecast';
import { nextSteps } from './next-steps';
import type { DebateOptions } from './options';
import { possibleSynthesizers, prepareCouncil } from './prepare';
import { allTopics, quoteTurns } from './prompts';
import { runCouncil } from './run';
import type { CouncilJob, CouncilState } from './saved';
import { earlierSections, namedSynthesis, ownSections } from './sections';
import type { CouncilRecord } from './transcript';
import { renderTranscript, turnsInOrder } from './transcript';
import { failsGate } from './votes/count';
import { anonymousCount } from './votes/prompts';
import { ledByVotes, renderVotes } from './votes/report';

type CouncilRun = Run<CouncilJob, CouncilState>;

function recordOf(run: CouncilRun): CouncilRecord {
  const { state } = run;
  const unfinished = state.status === 'running' ? 'It has not ended yet.' : 'It was stopped before it finished.';
  return {
    calls: currentCalls(run),
    unreplaced: unreplacedCalls(run),
    paidFor: state.calls,
    ending: state.ending ?? unfinished,
    votes: state.votes,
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
  const { votes } = run.state;
  if (votes)
    return votes.winner === null
      ? 'no winner'
      : `${votes.winner}, ${votes.tally[votes.winner]} of ${votes.ballots.length}`;
  const amount = (field: 'round' | 'seat'): number => new Set(turns.map((turn) => turn[field])).size;
  const held = run.job.kind === 'debate' ? count(amount('round'), 'round') : count(amount('seat'), 'answer');
  return hasSynthesis(run) ? `${held}, synthesis` : held;
}

/** Without names, like all that a model reads of a council. */
function handOver(run: CouncilRun): ReturnType<Behaviour['handOver']> {
  const { job } = run;
  const calls = [...currentCalls(run), ...unreplacedCalls(run)].filter((call) => !call.error && !isLateVote(call));
  const turns = quoteTurns(job, wholeTurns(turnsInOrder(job, calls)));
  const discussion =
    turns.length === 0 ? null : paragraphs(...turns.map(({ label, text }) => `${label}:\n\n${quoteMarkdown(text)}`));
  const result = calls.findLast(isSynthesis)?.text ?? discussion;
  const { votes } = run.state;
  return {
    question: allTopics(job),
    result: result && paragraphs(votes && `The vote: ${anonymousCount(job, votes)}.`, result),
  };
}

async function printForReader(run: CouncilRun, screen: Screen): Promise<void> {
  const { job, state } = run;
  const synthesis = currentCalls(run).findLast(isSynthesis);
  if (!synthesis || synthesis.error) await show(run, screen);
  else
    await screen.markdown(
      ledByVotes(job, state.votes, withMarks(namedSynthesis(job, synthesis.text), synthesis.cited)),
    );
  const next = nextSteps(run);
  if (next) screen.text(next);
}

async function print(run: CouncilRun, screen: Screen): Promise<void> {
  const { job, state } = run;
  // Stdout has room only for the JSON, or for the path.
  if (state.votes && (job.schema || job.printsPath)) screen.aside(`${renderVotes(job, state.votes)}\n`);
  if (state.answer === null) return;
  if (job.schema && !job.printsPath) screen.json(withFinalNewline(state.answer));
  else if (!job.printsPath) await (screen.isTerminal ? printForReader(run, screen) : screen.markdown(state.answer));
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
  forecast,
  failsGate: ({ job: { poll }, state: { votes } }) =>
    poll !== undefined && votes !== undefined && failsGate(poll, votes),
  plannedCalls,
  readers: {
    of: possibleSynthesizers,
    change: (job, change) => ({ ...job, synthesizer: job.synthesizer && change(job.synthesizer) }),
  },
});
