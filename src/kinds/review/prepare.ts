import { posix } from 'node:path';
import { findManifest } from '../../agents/index';
import { resolveAgent } from '../../config/profiles';
import { readRole } from '../../config/roles';
import type { Agent, Seat } from '../../core/agent';
import { withinBytes } from '../../core/bounded';
import { usageError } from '../../core/errors';
import { NO_CONVENTIONS } from '../../core/job';
import { parseInteger } from '../../core/numbers';
import { count } from '../../core/text';
import { branchNamed } from '../../git/history';
import { withMaterial } from '../shared/material';
import { checkPromptSize, preflight } from '../shared/preflight';
import type { CommandLine, Preparation } from '../shared/preparation';
import { exclusive } from '../shared/preparation';
import { inputContext, namesStdin, readMaterial, readNamed, toTitle } from '../shared/prompt';
import {
  defaultProfile,
  groupLimits,
  namedSeats,
  requirePlain,
  seatsFor,
  withLimits,
  withOptions,
} from '../shared/seats';
import { MAX_INTENT_BYTES } from './change/background';
import { quotedPath } from './change/change';
import { readDiff } from './change/read-diff';
import { pullRequestIn } from './change/selection';
import { prepareReview } from './collect';
import { isSeated } from './coverage';
import { DismissalStore, repositoryOf } from './dismissals/store';
import type { ReviewOptions } from './options';
import type { ReviewJob, ReviewSpec } from './saved';
import { savedReviews } from './saved-reviews';
import type { ReviewRun } from './second-look/plan';

/** `--continue` goes back to the last review of the pull request that is named, or of the branch that is checked out. */
async function reviewToContinue(
  latest: ReviewRun,
  options: ReviewOptions,
  signal: AbortSignal,
  warn: (message: string) => void,
): Promise<ReviewRun> {
  const { cwd, review } = latest.job;
  const pr = pullRequestIn(options);
  if (options.continue && pr !== undefined) {
    for (const run of savedReviews(cwd))
      if (run.job.review.asked?.pr === pr && run.state.status !== 'running') return run;
    return latest;
  }
  if (
    !options.continue ||
    review.asked?.pr !== undefined ||
    options.head ||
    options.diff ||
    review.origin?.ref !== 'HEAD'
  )
    return latest;
  const branch = await branchNamed({ directory: cwd, signal }, 'HEAD');
  if (!branch || branch === review.origin.branch) return latest;
  for (const run of savedReviews(cwd)) {
    if (run.job.review.origin?.branch !== branch || run.state.status === 'running') continue;
    warn(`The last review was not of this branch, so this goes back to the run ${run.id}, which was.`);
    return run;
  }
  return latest;
}

type ReviewPreparation = Preparation<ReviewJob>;

async function chooseSeats(options: ReviewOptions, preparation: ReviewPreparation): Promise<Seat[]> {
  exclusive({ '--model': options.model, '--agents': options.agents });
  const { parent, config, context } = preparation;
  const chosen =
    options.agents !== undefined
      ? namedSeats(options.agents, preparation)
      : parent && options.model === undefined
        ? parent.job.seats
        : seatsFor([options.model ?? defaultProfile(preparation)], preparation);
  const role = await readRole('default_codereviewer', config, context);
  const seats = await withOptions(await chosen, options, preparation);
  return seats.map((seat) => ({ ...seat, agent: { ...seat.agent, role: seat.agent.role ?? role } }));
}

async function chooseChecks(
  options: ReviewOptions,
  seats: Seat[],
  { config, context }: Preparation,
): Promise<Pick<ReviewSpec, 'verify' | 'minSeats'>> {
  const agent =
    options.verifyWith === undefined
      ? null
      : withLimits(await resolveAgent(options.verifyWith, config, context), options);
  if (agent) requirePlain(agent, 'to verify');
  const voices = seats.length + (agent && !isSeated(agent, seats) ? 1 : 0);
  const minSeats = options.minSeats === undefined ? undefined : parseInteger('--min-seats', options.minSeats, 1);
  if (minSeats && minSeats > voices) {
    throw usageError(
      `--min-seats ${minSeats} could never be met by ${count(voices, 'seat')}, so the gate would never close.`,
      'Name more seats with --agents, or another verifier with --verify-with.',
    );
  }
  return { verify: agent || options.verify ? { agent } : undefined, minSeats };
}

export const namedVerifiers = ({ verify }: Pick<ReviewSpec, 'verify'>): Agent[] =>
  verify?.agent ? [verify.agent] : [];

async function readIntent(path: string, line: CommandLine, context: Preparation['context']): Promise<string> {
  const text = context.redactor.text(await readNamed(line, path, 'The intent file', context)).trim();
  return withinBytes([{ path, text }], MAX_INTENT_BYTES, context.warn)[0]?.text ?? '';
}

/** A change must not write its own reviewer's instructions, and some agents cannot be kept from loading them. */
function warnOfOwnInstructions(
  { snapshots, skipped }: ReviewSpec,
  agents: Agent[],
  warn: (message: string) => void,
): void {
  const changed = [...snapshots.map(({ path }) => path), ...skipped.map(({ file }) => file)];
  for (const agent of new Map(agents.map((each) => [each.provider, each])).values()) {
    const names = findManifest(agent).readsItself?.('read-only') ?? [];
    const path = changed.find((each) => names.includes(posix.basename(each)));
    if (path)
      warn(`The change touches ${quotedPath(path)}, which ${agent.provider} loads as instructions whatever we pass.`);
  }
}

export async function prepareReviewJob(given: ReviewOptions, preparation: ReviewPreparation): Promise<ReviewJob> {
  const { line } = preparation;
  const options = given.noConventions ? { ...given, noRules: true } : given;
  if (namesStdin(line, line.words))
    throw usageError(
      'review takes no focus from stdin.',
      'Give a piped diff with --diff -, or a piped focus with --file -.',
    );
  const seats = await chooseSeats(options, preparation);
  const checks = await chooseChecks(options, seats, preparation);
  // The rules come from the base, so no agent should load the checkout's own.
  const settings = { ...preparation.job, ...groupLimits(options, seats), seats, conventions: NO_CONVENTIONS };
  if (!line.infoOnly) preflight(settings, namedVerifiers(checks));

  const context = inputContext(preparation, seats);
  const { warn, signal = new AbortController().signal } = context;
  const parent = preparation.parent && (await reviewToContinue(preparation.parent, options, signal, warn));
  const before = parent?.job.review;
  const words = options.focus ?? line.words;
  const files = await readMaterial(options.file, preparation, context);
  const focus =
    words === undefined && files.length === 0 ? (before?.focus ?? '') : await withMaterial(words ?? '', files);
  checkPromptSize(settings, focus);
  const intent = options.intent === undefined ? undefined : await readIntent(options.intent, line, context);
  const { cwd, hide } = settings;
  const repository = await repositoryOf(cwd, signal);
  const store = new DismissalStore(repository, options.baseline);
  const dismissals = await store.list(context);
  const spec = await prepareReview(options, {
    cwd,
    focus,
    warn,
    signal,
    hide,
    redactor: context.redactor,
    seats,
    parent,
    readDiff: (path, skipRule) => readDiff(path, line, context, skipRule),
  });
  warnOfOwnInstructions(spec, [...seats.map(({ agent }) => agent), ...namedVerifiers(checks)], warn);
  const review = {
    ...spec,
    ...checks,
    intent: intent ?? spec.intent ?? (spec.earlier && before?.intent),
    repository,
    dismissals,
    baseline: options.baseline === undefined ? null : store.path,
  };
  return { ...settings, kind: 'review', title: toTitle(review.description), review };
}
