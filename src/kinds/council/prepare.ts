import { resolveAgent } from '../../config/profiles';
import type { Agent } from '../../core/agent';
import { parseChoice } from '../../core/choice';
import { usageError } from '../../core/errors';
import type { Job } from '../../core/job';
import { parseInteger } from '../../core/numbers';
import { sessionToResume } from '../../runs/lookup';
import { currentCalls, type Run } from '../../runs/run';
import { readConventions } from '../shared/conventions';
import { checkPromptSize, preflight } from '../shared/preflight';
import { exclusive, nothingToFollowUp, type Preparation } from '../shared/preparation';
import { readPrompt } from '../shared/prompt';
import { readSchemaFile } from '../shared/schema';
import { chosenSeats, groupLimits, requirePlain, withLimits, withOptions } from '../shared/seats';
import { isLateVote, isSynthesis, unreplacedCalls } from '../shared/steps';
import { firstRound, wholeTurns } from './discussion';
import { lastingFailures } from './history';
import type { DebateOptions } from './options';
import { OPENINGS } from './options';
import { debatePrompt, panelPrompt } from './prompts';
import type { CouncilJob, CouncilState } from './saved';
import { parsePoll } from './votes/choices';

const DEFAULT_ROUNDS = 5;
const DEFAULT_MIN_LENGTH = 40;

async function chooseSynthesizer(
  options: DebateOptions,
  { config, context }: Preparation,
  before?: CouncilJob,
): Promise<Agent | null> {
  const spec = options.synthesizeWith ?? (before ? undefined : config.defaults.synthesizeWith);
  const agent = spec === undefined ? before?.synthesizer : await resolveAgent(spec, config, context);
  if (!agent) return null;
  requirePlain(agent, 'for a synthesis');
  return withLimits(agent, options);
}

/** Who writes the synthesis, as far as that is known beforehand. */
export function possibleSynthesizers(job: Pick<CouncilJob, 'synthesize' | 'synthesizer' | 'seats'>): Agent[] {
  if (!job.synthesize) return [];
  return job.synthesizer ? [job.synthesizer] : job.seats.slice(0, 1).map(({ agent }) => agent);
}

/** A follow-up carries all that it needs of the earlier run, which may be pruned before it. */
function carryOver(parent: Run<Job, CouncilState>, before: CouncilJob): Pick<CouncilJob, 'earlier' | 'sessions'> {
  const made = [...currentCalls(parent), ...unreplacedCalls(parent)];
  const failures = lastingFailures(made);
  const calls = made.filter(({ status }) => status === 'ok');
  const answers = calls.filter((call) => !isSynthesis(call) && !isLateVote(call));
  if (answers.length === 0) {
    const last = before.earlier.at(-1);
    if (!last) throw nothingToFollowUp(parent);
    const unanswered = [...(last.unanswered ?? []), { topic: before.topic, failures }];
    return { earlier: before.earlier.with(-1, { ...last, unanswered }), sessions: before.sessions };
  }
  const { text: synthesis = null, cited: synthesisCited } = calls.findLast(isSynthesis) ?? {};
  // A seat that missed the last question has a gap in its session, so it gets the text replayed instead.
  const sessions = answers.flatMap((call) => {
    const session = before.kind === 'panel' && sessionToResume(call, before.cwd);
    return session ? [[call.seat, session] as const] : [];
  });
  return {
    earlier: [
      ...before.earlier,
      {
        topic: before.topic,
        turns: wholeTurns(answers),
        synthesis,
        synthesisCited,
        votes: parent.state.votes,
        failures,
      },
    ],
    sessions: Object.fromEntries(sessions),
  };
}

export async function prepareCouncil(
  kind: CouncilJob['kind'],
  options: DebateOptions,
  preparation: Preparation<CouncilJob>,
): Promise<CouncilJob> {
  const { parent, line } = preparation;
  const before = parent?.job;
  exclusive({ '--no-synthesis': options.noSynthesis, '--synthesize-with': options.synthesizeWith });
  exclusive({ '--no-synthesis': options.noSynthesis, '--schema': options.schema });
  if (!options.noSynthesis && preparation.job.budget?.calls === 1)
    throw usageError(
      `A ${kind} needs a budget of 2 calls or more: its last is the synthesis.`,
      'Raise --max-calls, or add --no-synthesis.',
    );
  const opening = parseChoice('--opening', options.opening ?? 'blind', OPENINGS);
  const seats = await withOptions(
    before?.seats ?? (await chosenSeats(options.agents, preparation, 2)),
    options,
    preparation,
  );
  const settings = {
    ...preparation.job,
    ...groupLimits(
      {
        quorum: options.quorum ?? before?.quorum ?? undefined,
        concurrency: options.concurrency ?? before?.concurrency,
      },
      seats,
    ),
    ...(parent && before ? carryOver(parent, before) : { earlier: [], sessions: {} }),
    kind,
    seats,
    synthesize: !options.noSynthesis,
    ...(options.schema !== undefined && { schema: await readSchemaFile(options.schema, preparation.context) }),
    synthesizer: options.noSynthesis ? null : await chooseSynthesizer(options, preparation, before),
    seed: before?.seed ?? Math.floor(Math.random() * 2 ** 32),
    rounds: parseInteger('--rounds', options.rounds ?? before?.rounds ?? DEFAULT_ROUNDS, 1),
    minLength: parseInteger('--min-len', options.minLen ?? before?.minLength ?? DEFAULT_MIN_LENGTH, 0),
    opening: before?.opening ?? opening,
    printsPath: line.printsPath ?? false,
  };
  if (!line.infoOnly) preflight(settings, possibleSynthesizers(settings));
  const sources = { noun: 'topic', text: options.topic, path: options.topicFile, files: options.file };
  const { text: topic, title } = await readPrompt(
    { ...sources, optional: before?.kind === 'debate' },
    preparation,
    seats,
  );
  const conventions = await readConventions(settings, !options.noConventions, preparation.context);
  const asked = { ...settings, conventions, topic, title: title || (before?.title ?? '') };
  const job = { ...asked, poll: parsePoll(options, asked, before?.poll) };
  if (job.poll?.arguedIn === firstRound(job) && job.poll.choices.length > seats.length)
    preparation.context.warn(
      `There are more choices than seats, so not every choice is defended. Name ${job.poll.choices.length} seats with --agents.`,
    );
  for (const seat of seats) {
    const { prompt } =
      kind === 'panel'
        ? panelPrompt(job, seat, Object.hasOwn(job.sessions, seat.name))
        : debatePrompt(job, seat, 1, []);
    checkPromptSize({ ...job, seats: [seat] }, prompt);
  }
  return job;
}
