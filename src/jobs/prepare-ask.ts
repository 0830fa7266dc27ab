import { resolvePath } from '../config/paths';
import { checkWord, splitSpec } from '../config/profiles';
import type { Agent, Seat } from '../core/agent';
import { Refusal, usageError } from '../core/errors';
import type { Session } from '../core/job';
import type { JsonObject } from '../core/json';
import { type AskOptions, listOf } from '../core/options';
import { normalName } from '../core/text';
import { readTextFile } from '../input/read';
import { hasSessions } from '../providers/registry';
import { type AskJob, currentCalls } from '../runs/run';
import { type Basis, exclusive, nothingToFollowUp } from './basis';
import { checkPromptSize, preflight } from './preflight';
import { type Prompt, readPrompt } from './prompt';
import { askPrompt } from './run-ask';
import { defaultProfile, requirePlain, seatsFor, withOptions } from './seats';

async function seatOf(options: AskOptions, basis: Basis): Promise<Seat[]> {
  if (basis.parent) return basis.parent.job.seats;
  const spec = options.model ?? defaultProfile(basis);
  exclusive({ 'PROFILE:MODEL': splitSpec(options.model ?? '').model, '--provider-model': options.providerModel });
  const { providerModel } = options;
  const seats = await seatsFor([providerModel === undefined ? spec : splitSpec(spec).name], basis);
  const model = providerModel === undefined ? undefined : checkWord("a model's name", providerModel);
  return seats.map((seat) => ({ ...seat, agent: { ...seat.agent, model: model ?? seat.agent.model } }));
}

async function namedSession(option: string | undefined, agent: Agent, cwd: string): Promise<Session | null> {
  if (option === undefined || normalName(option) === 'new') return null;
  if (!hasSessions(agent)) throw usageError(`The profile ${agent.profile} has no sessions.`, 'Leave out --session.');
  const id = ['last', 'latest'].includes(normalName(option)) ? undefined : checkWord("a session's id", option);
  const session = (await import('../runs/lookup')).latestSession(agent.provider, cwd, id);
  if (session) return session;
  if (id !== undefined) return { id, spent: null };
  throw new Refusal(
    'session_not_found',
    `No saved run has a ${agent.provider} session in ${cwd}.`,
    'Start one with --session new.',
  );
}

/** In the agent's session where there is one, else by replaying the text. */
async function continuationOf({ parent }: Basis): Promise<Pick<AskJob, 'session' | 'earlier'> | undefined> {
  if (parent?.job.kind !== 'ask') return undefined;
  const { job, state } = parent;
  const latest = currentCalls(parent).findLast((call) => call.sessionId !== null && (call.text !== '' || !call.error));
  const session = latest ? (await import('../runs/lookup')).sessionToResume(latest, job.cwd) : job.session;
  if (session) return { session, earlier: [] };
  const earlier = state.answer === null ? job.earlier : [...job.earlier, { prompt: job.prompt, answer: state.answer }];
  if (earlier.length > 0) return { session: null, earlier };
  throw nothingToFollowUp(parent);
}

async function schemaOf(option: string | undefined, agent: Agent, { context }: Basis): Promise<JsonObject | null> {
  if (option === undefined) return null;
  requirePlain(agent, 'with --schema');
  const path = resolvePath(option);
  const { parseSchema } = await import('../structured/schema-file');
  return parseSchema(await readTextFile(path, 'The schema', context), path);
}

function promptOf(options: AskOptions, agent: Agent, seats: Seat[], basis: Basis): Prompt | Promise<Prompt> {
  const { prompt: text, promptFile: path, file: files } = options;
  if (agent.variant !== 'review-uncommitted') return readPrompt({ noun: 'prompt', text, path, files }, basis, seats);
  if (basis.parent || [text, path, basis.line.words, ...listOf(files)].some((given) => given?.trim())) {
    throw usageError(
      `The profile ${agent.profile} takes no prompt.`,
      'Leave it out, or use `cli-agents review --uncommitted`, which takes a focus.',
    );
  }
  return { text: '', title: 'the uncommitted change' };
}

export async function prepareAsk(options: AskOptions, basis: Basis): Promise<AskJob> {
  const seats = await withOptions(await seatOf(options, basis), options, basis);
  const agent = seats[0]?.agent;
  if (!agent) throw new Error('an ask has no seat');
  const schema = await schemaOf(options.schema, agent, basis);
  if (!basis.line.infoOnly) preflight({ ...basis.job, seats });
  const past = (await continuationOf(basis)) ?? {
    session: await namedSession(options.session, agent, basis.job.cwd),
    earlier: [],
  };
  const { text: prompt, title } = await promptOf(options, agent, seats, basis);
  const job: AskJob = { ...basis.job, kind: 'ask', title, seats, prompt, schema, ...past };
  checkPromptSize(job, await askPrompt(job));
  return job;
}
