import { findManifest } from '../../agents/index';
import type { Base } from '../../config/base';
import { resolveAgent } from '../../config/profiles';
import type { Agent } from '../../core/agent';
import { errorMessage, usageError } from '../../core/errors';
import { parseInteger } from '../../core/numbers';
import { openRepository } from '../../git/git';
import { readWorkingTree } from '../../git/working-tree';
import { requireSandbox } from '../../sandbox/availability';
import { keptBackLine } from '../../secrets/files';
import { secretPaths } from '../../secrets/paths';
import { readConventions } from '../shared/conventions';
import { checkPromptSize, preflight } from '../shared/preflight';
import { exclusive, type Preparation } from '../shared/preparation';
import { readPrompt } from '../shared/prompt';
import { chosenSeats, groupLimits, requirePlain, withLimits, withOptions } from '../shared/seats';
import type { AttemptOptions } from './options';
import { taskPrompt } from './prompts';
import type { AttemptJob } from './saved';
import { checkSettings, isSetupConfined } from './settings';

export function requireCheckSandbox(
  job: Pick<AttemptJob, 'check' | 'setup' | 'sandboxedSetup' | 'unsandboxedCheck'>,
): void {
  const confinesSetup = isSetupConfined(job);
  if (job.unsandboxedCheck || (job.check === null && !confinesSetup)) return;
  try {
    requireSandbox();
  } catch (error) {
    const why = confinesSetup
      ? "The configured setup runs the repository's code"
      : '--check runs code that a model wrote';
    throw usageError(
      `${why}, so it needs the sandbox. ${errorMessage(error)}`,
      `\`cli-agents doctor\` says how to get it. --unsandboxed-check runs that code with your full rights instead, and --${confinesSetup ? 'setup' : 'check'} none leaves it out.`,
    );
  }
}

async function chooseJudge(options: AttemptOptions, { config, context }: Preparation): Promise<Agent | null> {
  const spec = options.judge ?? config.defaults.synthesizeWith;
  if (options.noJudge || spec === undefined) return null;
  const agent = await resolveAgent(spec, config, context);
  requirePlain(agent, 'as a judge');
  return withLimits(agent, options);
}

export const possibleJudges = (job: Pick<AttemptJob, 'judged' | 'judge' | 'seats'>): Agent[] => {
  if (!job.judged || job.seats.length === 1) return [];
  return job.judge ? [job.judge] : job.seats.map(({ agent }) => agent);
};

/** `base` is where the repository's settings are read. */
export async function prepareAttempt(
  options: AttemptOptions,
  preparation: Preparation<AttemptJob>,
  base?: Base,
): Promise<AttemptJob> {
  const { context, line } = preparation;
  exclusive({ '--no-judge': options.noJudge, '--judge': options.judge });
  const seats = await withOptions(await chosenSeats(options.agents, preparation, 1), options, preparation);
  const signal = context.signal ?? new AbortController().signal;
  const git = await openRepository(preparation.job.cwd, signal);
  const settings = {
    ...preparation.job,
    ...groupLimits(options, seats),
    seats,
    ...(await checkSettings(options, base ?? { git, commit: 'HEAD', name: 'HEAD' }, preparation)),
    unsandboxedCheck: options.unsandboxedCheck ?? false,
    allowNetwork: options.allowNetwork ?? false,
    rounds: parseInteger('--rounds', options.rounds ?? 1, 1),
    judged: !options.noJudge,
    judge: await chooseJudge(options, preparation),
    seed: Math.floor(Math.random() * 2 ** 32),
  };
  if (settings.rounds > 1 && settings.check === null)
    throw usageError('--rounds gives another try to a seat whose check failed, and there is no check.', 'Add --check.');
  const remote = seats.find(({ agent }) => !findManifest(agent).transport.isLocal);
  if (remote)
    throw usageError(
      `${remote.name} runs elsewhere, so it cannot work in a copy here.`,
      'It can be the judge: --judge.',
    );
  if (possibleJudges(settings).length > 0 && (settings.budget?.calls ?? 3) < 3)
    throw usageError(
      'This attempt needs a budget of 3 calls or more: two patches, and the judge.',
      'Raise --max-calls, or add --no-judge.',
    );
  if (!line.infoOnly) {
    preflight(settings, possibleJudges(settings));
    requireCheckSandbox(settings);
  }

  const sources = { noun: 'task', text: options.task, path: options.taskFile, files: options.file };
  const { text: task, title } = await readPrompt(sources, preparation, seats);
  const conventions = await readConventions(settings, !options.noConventions, context);
  const start = await readWorkingTree(git, signal, secretPaths(settings.hide, git.directory));
  if (start.keptBack?.length) context.warn(keptBackLine(start.keptBack));
  const job: AttemptJob = {
    ...settings,
    kind: 'attempt',
    conventions,
    task,
    title,
    start,
  };
  for (const seat of seats) checkPromptSize({ ...job, seats: [seat] }, taskPrompt(job, seat));
  return job;
}
