import { posix } from 'node:path';
import { findManifest } from '../../agents/index';
import { resolveAgent } from '../../config/profiles';
import { sayTaken } from '../../config/repository-file';
import { readRole } from '../../config/roles';
import type { Agent, Seat } from '../../core/agent';
import { withinBytes } from '../../core/bounded';
import { usageError } from '../../core/errors';
import { NO_CONVENTIONS } from '../../core/job';
import { parseInteger, parseLimit } from '../../core/numbers';
import { toList } from '../../core/options';
import { count, quotedPath } from '../../core/text';
import { resolvePath } from '../../files/paths';
import type { ReadContext } from '../../files/stream';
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
import { isSeated } from '../shared/voices';
import { MAX_INTENT_BYTES } from './change/background';
import { hintOnPathAsFocus } from './change/hints';
import { readDiff } from './change/read-diff';
import { parseSelection } from './change/selection';
import { readChange } from './collect';
import { repositoryOf, subjectOf } from './current/subject';
import { DismissalStore } from './dismissals/store';
import { type FoundChange, findChange, type PrepareContext, parseReporting } from './find-change';
import type { ReviewOptions } from './options';
import { foundInPlan, nameOfPlan } from './plan-document';
import type { ReviewJob, ReviewSpec } from './saved';
import { repeatedOptions } from './second-look/options';
import { readCommittedBaseline, reviewSettings, seatsOfRepository } from './settings';

const DIFF_IDLE_MS = 600_000;

type ReviewPreparation = Preparation<ReviewJob>;

type Ranked = Awaited<ReturnType<typeof reviewSettings>>;

function seatsNamed(
  options: ReviewOptions,
  { settings, taken }: Ranked,
  preparation: ReviewPreparation,
): Seat[] | Promise<Seat[]> {
  if (taken.agents !== undefined) return seatsOfRepository(taken.agents, preparation);
  const agents = options.agents ?? settings.agents;
  if (agents !== undefined) return namedSeats(agents, preparation);
  if (preparation.parent && options.model === undefined) return preparation.parent.job.seats;
  return seatsFor([options.model ?? defaultProfile(preparation)], preparation);
}

export async function chooseSeats(
  options: ReviewOptions,
  ranked: Ranked,
  preparation: ReviewPreparation,
): Promise<Seat[]> {
  const { config, context } = preparation;
  const chosen = await seatsNamed(options, ranked, preparation);
  // A plan's prompt says what to look for.
  const role = options.plan === undefined ? await readRole('default_codereviewer', config, context) : null;
  const seats = await withOptions(chosen, options, preparation);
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

async function findSubject(
  given: ReviewOptions,
  line: CommandLine,
  finding: PrepareContext,
  reading: ReadContext,
): Promise<FoundChange> {
  const options = finding.parent ? repeatedOptions(given, finding.parent.job.review) : given;
  parseReporting(options);
  const selection = parseSelection(options, Boolean(finding.parent));
  if (selection.kind !== 'plan')
    return {
      options,
      ...(await findChange(selection, options, finding, (path, skipRule) => readDiff(path, line, reading, skipRule))),
    };
  exclusive({ '--plan': true, '--path': given.path });
  exclusive({ '--plan': true, '--exclude': given.exclude });
  const name = await nameOfPlan(namesStdin(line, selection.path) ? '-' : selection.path, finding);
  return foundInPlan({ plan: await readNamed(line, selection.path, 'The plan', reading), name }, options, finding);
}

/** `changeFor` gives the change where the options do not name it. */
export async function prepareReviewJob(
  given: ReviewOptions,
  preparation: ReviewPreparation,
  changeFor?: (options: ReviewOptions) => FoundChange | Promise<FoundChange>,
  defaultGate?: ReviewOptions['failOn'],
): Promise<ReviewJob> {
  const { line } = preparation;
  const options = {
    ...given,
    ...(given.noConventions && { noRules: true }),
    // A host's path is from the folder that it names, and not from wherever its server was started.
    ...(line.isToolCall && given.plan && { plan: resolvePath(given.plan, preparation.job.cwd) }),
  };
  if (namesStdin(line, line.words))
    throw usageError(
      'review takes no focus from stdin.',
      'Give a piped diff with --diff -, or a piped focus with --file -.',
    );
  exclusive({ '--model': options.model, '--agents': options.agents });
  exclusive({
    '--no-verify': options.noVerify,
    '--verify': options.verify,
    '--verify-with': options.noVerify && options.verifyWith,
  });
  const { warn, redactor, signal = new AbortController().signal } = preparation.context;
  const { cwd, hide } = preparation.job;
  const parent = preparation.parent;
  const before = parent?.job.review;
  // The base may name the seats, so a piped diff is read before their limits are known.
  const idleTimeoutMs =
    parseLimit('--idle-timeout', options.idleTimeout) ??
    parseLimit('idleTimeout', preparation.config.defaults.idleTimeout) ??
    DIFF_IDLE_MS;
  const finding: PrepareContext = {
    cwd,
    focus: '',
    warn,
    signal,
    hide,
    redactor,
    parent,
  };
  // Before the change is looked for, since there may be none.
  const words = options.focus ?? line.words;
  const hint = !options.path && options.plan === undefined && hintOnPathAsFocus(words ?? '', cwd);
  if (hint) warn(hint);
  const found = await (changeFor?.(options) ??
    findSubject(options, line, finding, { ...preparation.context, idleTimeoutMs }));
  const ranked = await reviewSettings(found, before, preparation);
  const configured = ranked.settings;
  const seats = await chooseSeats({ ...options, plan: found.options.plan }, ranked, preparation);
  const checks = await chooseChecks({ ...options, verify: options.verify ?? configured.verify }, seats, preparation);
  const keepsVerify = before?.asked?.verify && !options.noVerify && options.verifyWith === undefined;
  if (keepsVerify) checks.verify = before.verify;
  // The rules come from the base, so no agent should load the checkout's own.
  const settings = { ...preparation.job, ...groupLimits(options, seats), seats, conventions: NO_CONVENTIONS };
  if (!line.infoOnly) preflight(settings, namedVerifiers(checks));

  const context = inputContext(preparation, seats);
  sayTaken(ranked.taken, context);
  const files = await readMaterial(options.file, preparation, context);
  const focus =
    words === undefined && files.length === 0 ? (before?.focus ?? '') : await withMaterial(words ?? '', files);
  checkPromptSize(settings, focus);
  const intent = options.intent === undefined ? undefined : await readIntent(options.intent, line, context);
  const repository = await repositoryOf(cwd, signal);
  const store = new DismissalStore(repository, options.baseline);
  const committedDismissals =
    found.base && configured.baseline
      ? await readCommittedBaseline(found.base, configured.baseline, context)
      : undefined;
  const dismissals = redactor.contents([...(await store.list(context)), ...(committedDismissals ?? [])]);
  const gate = options.failOn ?? configured.failOn ?? 'none';
  const spec = await readChange(
    { ...found, options: { ...found.options, failOn: gate === 'none' ? defaultGate : gate } },
    { ...finding, focus, seats, dismissals, configuredExcludes: toList(configured.exclude) },
  );
  warnOfOwnInstructions(spec, [...seats.map(({ agent }) => agent), ...namedVerifiers(checks)], warn);
  const review = {
    ...spec,
    ...checks,
    asked: { ...spec.asked, verify: Boolean(options.verify || options.verifyWith || keepsVerify) || undefined },
    intent: intent ?? spec.intent ?? (spec.earlier && before?.intent),
    repository,
    dismissals,
    committedDismissals,
    baseline: options.baseline === undefined ? null : store.path,
    hasConfiguredSeats: configured.agents === undefined ? undefined : true,
  };
  const subject = await subjectOf(review, cwd, signal);
  return { ...settings, kind: 'review', subject, title: toTitle(review.description), review };
}
