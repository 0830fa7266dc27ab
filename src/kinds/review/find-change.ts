// Finds the change that the options name: in git, in a diff, or in a pull request.

import type { Base } from '../../config/base';
import type { Seat } from '../../core/agent';
import { withinBytes } from '../../core/bounded';
import { parseChoice } from '../../core/choice';
import { usageError } from '../../core/errors';
import { parseLimit } from '../../core/numbers';
import { toList } from '../../core/options';
import type { Redactor } from '../../core/redactor';
import { type Git, openRepository, topFolder } from '../../git/git';
import { resolveDirectory } from '../shared/preparation';
import { MAX_INTENT_BYTES, readMessages, readRules } from './change/background';
import { baseOfDiff, baseOfRange } from './change/base';
import type { Change, Range } from './change/change';
import { changeFromDiff } from './change/from-diff';
import { changeFromGit } from './change/from-git';
import { fetchCommand, pullRequestDiff, viewPullRequest } from './change/gh';
import { hintOnStaleBase, hintOnUncommitted, hintsOnUnnamed } from './change/hints';
import { originOf } from './change/history';
import { findInClone } from './change/pull-request';
import { resolveRange } from './change/range';
import type { GitSelection, Selection } from './change/selection';
import { CHOICES } from './change/selection';
import { type FileRules, globsFromRoot, type SkipRule } from './change/skip';
import { rulesForFiles } from './left-out';
import type { ReviewOptions } from './options';
import { REVIEW_FORMATS } from './options';
import type { ReviewSpec } from './saved';
import type { ReviewRun } from './second-look/plan';
import { continuedRange, sharesFile } from './second-look/range';
import { SEVERITIES } from './severity';

export interface PrepareContext {
  redactor: Redactor;
  cwd: string;
  /** What the reviewers should look at most. May be empty. */
  focus: string;
  warn(message: string): void;
  signal: AbortSignal;
  /** The job's. */
  hide?: string[];
  seats?: Seat[];
  /** The review that this one continues. */
  parent?: ReviewRun;
  /** Left out unless the options exclude something else. */
  configuredExcludes?: string[];
  dismissals?: ReviewSpec['dismissals'];
}

type Collected = Pick<ReviewSpec, 'scope' | 'rules' | 'messages' | 'origin' | 'intent' | 'pullRequest'> & {
  change: Change;
  /** Whether it is the change that the parent reviewed. */
  continues: boolean;
};

/** A change whose ends are known. Its base may have a say in how it is read, and by whom. */
export interface FoundChange {
  /** With those that a second look repeats. */
  options: ReviewOptions;
  /** Undefined outside a repository. */
  base: Base | undefined;
  read(context: PrepareContext): Promise<Collected>;
}

type Found = Omit<FoundChange, 'options'>;

const pathsOf = ({ files }: Change): string[] => files.map(({ path }) => path);

export function scopeOf(
  options: ReviewOptions,
  root: string,
  { cwd, hide = [], configuredExcludes = [] }: PrepareContext,
): FileRules & { scope: ReviewSpec['scope'] } {
  // With --continue, the user may be in another folder of the repository than the review was.
  const typedIn = options.continue ? resolveDirectory(options.cwd) : cwd;
  const paths = toList(options.path).flatMap((glob) => globsFromRoot(glob, root, typedIn));
  const scope = { paths, excludes: options.exclude === undefined ? configuredExcludes : toList(options.exclude) };
  return { scope, ...rulesForFiles(scope, hide, root) };
}

interface DiffSource {
  name: string;
  read(skipRule: SkipRule): Promise<Buffer>;
  /** A commit that is known not to hold the change. */
  rulesAt?: string;
}

/** Reads a file, or stdin for `-`. */
type DiffReader = (path: string, skipRule: SkipRule) => Promise<Buffer>;

const namedDiff = (path: string, readDiff: DiffReader): DiffSource => ({
  name: path === '-' ? 'stdin' : path,
  read: (skipRule) => readDiff(path, skipRule),
});

async function fromDiff(source: DiffSource, options: ReviewOptions, context: PrepareContext): Promise<Found> {
  const { cwd, signal, warn } = context;
  const top = await topFolder({ directory: cwd, signal });
  const root = top ?? cwd;
  const git = top ? { directory: top, signal } : undefined;
  const { skipRule: byFlags } = scopeOf(options, root, context);
  const bytes = await source.read(byFlags);
  const first = changeFromDiff(bytes, { source: source.name, root, skipRule: byFlags, warn });
  const touched = [...pathsOf(first), ...first.skipped.map(({ file }) => file)];
  const continues = sharesFile(context.parent, touched);
  const read: Found['read'] = async (settled) => {
    const { scope, skipRule } = scopeOf(options, root, settled);
    const change = [...pathsOf(first), ...first.unreviewable.map(({ file }) => file)].some(skipRule)
      ? changeFromDiff(bytes, { source: source.name, root, skipRule, warn() {} })
      : first;
    if (!git || options.noRules) return { change, scope, continues };
    // A diff does not say what it is based on, and the last commit may already hold it.
    const trust = { untrusted: source.rulesAt ? [] : touched, warn };
    const rules = await readRules(git, context.redactor, source.rulesAt ?? 'HEAD', pathsOf(change), trust);
    return { change, scope, continues, rules };
  };
  return { base: git && baseOfDiff(git, first, source.rulesAt), read };
}

function remedyForUncommitted({ kind }: GitSelection, { parent }: PrepareContext): string {
  if (kind === 'staged') return 'Stage them, or use --uncommitted.';
  if (kind === 'whole') return 'Leave out --head to take them in.';
  return parent || kind === 'base'
    ? 'Add --uncommitted to take them in.'
    : 'Take them in with `review -c --uncommitted`.';
}

async function freshRange(git: Git, selection: GitSelection, options: ReviewOptions): Promise<Range> {
  if (selection.kind === 'unnamed' && parseReporting(options).failOn)
    throw usageError('--fail-on needs a named change: a gate never guesses what to review.', `Add ${CHOICES}.`);
  return resolveRange(git, selection);
}

async function fromGit(selection: GitSelection, options: ReviewOptions, context: PrepareContext): Promise<Found> {
  const { cwd, signal, warn, redactor } = context;
  const git = await openRepository(cwd, signal, 'Or give the change with --diff FILE.');
  const continued = context.parent && (await continuedRange(git, context.parent, selection, warn));
  const range = continued?.range ?? (await freshRange(git, selection, options));
  const base = baseOfRange(git, range);
  const read: Found['read'] = async (settled) => {
    const { scope, ...fileRules } = scopeOf(options, git.directory, settled);
    const change = await changeFromGit(git, range, fileRules);
    if (selection.kind === 'unnamed' && !continued)
      for (const hint of await hintsOnUnnamed(git, range, change, settled.focus, fileRules.skipRule)) warn(hint);
    const [origin, leftOut, stale, rules, messages] = await Promise.all([
      continued?.origin ?? originOf(git, range, selection),
      options.pr === undefined && hintOnUncommitted(git, range, change, remedyForUncommitted(selection, context)),
      selection.kind === 'base' && hintOnStaleBase(git, selection.ref),
      options.noRules ? [] : readRules(git, redactor, base.commit, pathsOf(change), { warn }),
      readMessages(git, redactor, range, range.base || continued ? 'HEAD' : null),
    ]);
    for (const hint of [stale, leftOut]) if (hint) warn(hint);
    return { change, scope, rules, messages, origin, continues: Boolean(continued) };
  };
  return { base, read };
}

/** As commits where the clone has them, and otherwise as GitHub's diff. */
async function fromPullRequest(number: number, options: ReviewOptions, context: PrepareContext): Promise<Found> {
  const { cwd, signal, warn, redactor, parent } = context;
  const gh = { cwd, signal, redactor, timeoutMs: parseLimit('--timeout', options.timeout) };
  const name = `pull request #${number}`;
  const [request, top] = await Promise.all([viewPullRequest(number, gh), topFolder({ directory: cwd, signal })]);
  const { head, from, rulesAt } = top ? await findInClone({ directory: top, signal }, request) : {};
  const alone = { ...context, parent: undefined };
  const found = await (from
    ? fromGit({ kind: 'base', ref: from, head, uncommitted: false }, options, alone)
    : fromDiff({ name, read: () => pullRequestDiff(number, request, gh), rulesAt }, options, alone));
  if (!head)
    warn(
      `The reviewers get the diff of ${name}, and the files here may be another version. To let them read its own, first run \`${fetchCommand(number, request)}\`.`,
    );
  const [intent] = withinBytes(
    [{ path: `The text of ${name}`, text: redactor.content(request.text) }],
    MAX_INTENT_BYTES,
    warn,
  );
  const read: Found['read'] = async (settled) => {
    const { change, ...collected } = await found.read(settled);
    return {
      ...collected,
      change: { ...change, description: name, version: head ? { kind: 'commit', id: head } : change.version },
      intent: intent?.text,
      pullRequest: { head: request.head, base: request.base, baseBranch: request.baseBranch },
      continues: parent?.job.review.asked?.pr === number,
    };
  };
  return { base: found.base, read };
}

/** Finds the ends of the change. */
export function findChange(
  selection: Selection,
  options: ReviewOptions,
  given: PrepareContext,
  readDiff: DiffReader,
): Promise<Found> {
  // No change goes on from a plan.
  const context = given.parent?.job.review.asked?.plan === undefined ? given : { ...given, parent: undefined };
  if (selection.kind === 'pr') return fromPullRequest(selection.number, options, context);
  if ('path' in selection) return fromDiff(namedDiff(selection.path, readDiff), options, context);
  return fromGit(selection, options, context);
}

export function parseReporting({
  format = 'text',
  failOn = 'none',
}: ReviewOptions): Pick<ReviewSpec, 'format' | 'failOn'> {
  const gate = parseChoice('--fail-on', failOn, [...SEVERITIES, 'none'] as const);
  return { format: parseChoice('--format', format, REVIEW_FORMATS), failOn: gate === 'none' ? null : gate };
}
