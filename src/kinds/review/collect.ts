import { join } from 'node:path';
import type { Seat } from '../../core/agent';
import { withinBytes } from '../../core/bounded';
import { parseChoice } from '../../core/choice';
import { usageError } from '../../core/errors';
import { parseLimit } from '../../core/numbers';
import { toList } from '../../core/options';
import type { Redactor } from '../../core/redactor';
import { HideRule } from '../../files/hidden';
import { type Git, openRepository, topFolder } from '../../git/git';
import { resolveDirectory } from '../shared/preparation';
import { MAX_INTENT_BYTES, readMessages, readRules } from './change/background';
import type { Change, Range } from './change/change';
import { changeFromDiff } from './change/from-diff';
import { changeFromGit } from './change/from-git';
import { pullRequestDiff, viewPullRequest } from './change/gh';
import { hintOnEncoding, hintOnPathAsFocus, hintOnStaleBase, hintOnUncommitted, hintsOnUnnamed } from './change/hints';
import { originOf } from './change/history';
import { findInClone } from './change/pull-request';
import { resolveRange } from './change/range';
import type { GitSelection, Selection } from './change/selection';
import { CHOICES, parseSelection } from './change/selection';
import { createSkipRule, globsFromRoot, OUTSIDE_PATHS, type SkipRule } from './change/skip';
import { takeSnapshots } from './change/snapshots';
import type { ReviewOptions } from './options';
import { REVIEW_FORMATS } from './options';
import type { ReviewSpec } from './saved';
import { askedIn, repeatedOptions } from './second-look/options';
import { fingerprintsOf, partsToSend, type ReviewRun, takeOver } from './second-look/plan';
import { continuedRange, sharesFile } from './second-look/range';
import { SEVERITIES } from './severity';

export interface PrepareContext {
  redactor: Redactor;
  cwd: string;
  /** What the reviewers should look at most. May be empty. */
  focus: string;
  /** Reads a file, or stdin for `-`. */
  readDiff(path: string, skipRule: SkipRule): Promise<Buffer>;
  warn(message: string): void;
  signal: AbortSignal;
  /** Globs that the sandbox hides, whose files must not reach the agents in the diff instead. */
  hide?: string[];
  seats?: Seat[];
  /** The review that this one continues. */
  parent?: ReviewRun;
}

type Collected = Pick<ReviewSpec, 'scope' | 'rules' | 'messages' | 'origin' | 'intent'> & {
  change: Change;
  /** Whether it is the change that the parent reviewed. */
  continues: boolean;
};

const pathsOf = ({ files }: Change): string[] => files.map(({ path }) => path);

function scopeOf(
  options: ReviewOptions,
  root: string,
  { cwd, hide = [] }: PrepareContext,
): { scope: ReviewSpec['scope']; skipRule: SkipRule; isHidden(path: string): boolean } {
  // With --continue, the user may be in another folder of the repository than the review was.
  const typedIn = options.continue ? resolveDirectory(options.cwd) : cwd;
  const paths = toList(options.path).flatMap((glob) => globsFromRoot(glob, root, typedIn));
  const scope = { paths, excludes: toList(options.exclude) };
  const [byName, hidden] = [createSkipRule(scope), new HideRule(hide, [root])];
  const isHidden = (path: string): boolean => hidden.has(join(root, path));
  return { scope, isHidden, skipRule: (path) => byName(path) ?? (isHidden(path) ? 'hidden' : null) };
}

interface DiffSource {
  name: string;
  read(skipRule: SkipRule): Promise<Buffer>;
  /** A commit that is known not to hold the change. */
  rulesAt?: string;
}

const namedDiff = (path: string, { readDiff }: PrepareContext): DiffSource => ({
  name: path === '-' ? 'stdin' : path,
  read: (skipRule) => readDiff(path, skipRule),
});

async function fromDiff(source: DiffSource, options: ReviewOptions, context: PrepareContext): Promise<Collected> {
  const { cwd, signal, warn } = context;
  const top = await topFolder({ directory: cwd, signal });
  const root = top ?? cwd;
  const { scope, skipRule } = scopeOf(options, root, context);
  const change = changeFromDiff(await source.read(skipRule), {
    source: source.name,
    root,
    skipRule,
    warn,
  });
  const continues = sharesFile(context.parent, [...pathsOf(change), ...change.skipped.map(({ file }) => file)]);
  if (!top || options.noRules) return { change, scope, continues };
  // A diff does not say what it is based on, and the last commit may already hold it.
  const untrusted = source.rulesAt ? [] : [...pathsOf(change), ...change.skipped.map(({ file }) => file)];
  return {
    change,
    scope,
    continues,
    rules: await readRules({ directory: top, signal }, context.redactor, source.rulesAt ?? 'HEAD', pathsOf(change), {
      untrusted,
      warn,
    }),
  };
}

function remedyForUncommitted({ kind }: GitSelection, { parent }: PrepareContext): string {
  if (kind === 'staged') return 'Stage them, or use --uncommitted.';
  if (kind === 'whole') return 'Leave out --head to take them in.';
  return parent || kind === 'base'
    ? 'Add --uncommitted to take them in.'
    : 'Take them in with `review -c --uncommitted`.';
}

async function freshRange(
  git: Git,
  selection: GitSelection,
  { failOn }: ReviewOptions,
  { warn }: PrepareContext,
): Promise<Range> {
  if (selection.kind === 'unnamed' && failOn !== undefined)
    throw usageError('--fail-on needs a named change: a gate never guesses what to review.', `Add ${CHOICES}.`);
  const range = await resolveRange(git, selection);
  if (selection.kind === 'unnamed') warn(`No change was named, so this reviews ${range.description}.`);
  return range;
}

async function fromGit(selection: GitSelection, options: ReviewOptions, context: PrepareContext): Promise<Collected> {
  const { cwd, signal, warn } = context;
  const git = await openRepository(cwd, signal, 'Or give the change with --diff FILE.');
  const { scope, skipRule, isHidden } = scopeOf(options, git.directory, context);
  const continued = context.parent && (await continuedRange(git, context.parent, selection, warn));
  const range = continued?.range ?? (await freshRange(git, selection, options, context));
  const change = await changeFromGit(git, range, skipRule, isHidden);
  if (selection.kind === 'unnamed' && !continued)
    for (const hint of await hintsOnUnnamed(git, change, context.focus)) warn(hint);
  const standing = range.to.kind === 'commit' ? range.to.id : 'HEAD';
  const [origin, leftOut, stale, rules, messages] = await Promise.all([
    continued?.origin ?? originOf(git, range, selection),
    options.pr === undefined && hintOnUncommitted(git, range, change, remedyForUncommitted(selection, context)),
    selection.kind === 'base' && hintOnStaleBase(git, selection.ref),
    options.noRules
      ? []
      : readRules(git, context.redactor, range.whole ? standing : range.from, pathsOf(change), { warn }),
    readMessages(git, context.redactor, range, range.base || continued ? 'HEAD' : null),
  ]);
  for (const hint of [stale, leftOut]) if (hint) warn(hint);
  return { change, scope, rules, messages, origin, continues: Boolean(continued) };
}

/** As commits where the clone has them, and otherwise as GitHub's diff. */
async function fromPullRequest(number: number, options: ReviewOptions, context: PrepareContext): Promise<Collected> {
  const { cwd, signal, warn, redactor, parent } = context;
  const gh = { cwd, signal, redactor, timeoutMs: parseLimit('--timeout', options.timeout) };
  const name = `pull request #${number}`;
  const [request, top] = await Promise.all([viewPullRequest(number, gh), topFolder({ directory: cwd, signal })]);
  const { head, from, rulesAt } = top ? await findInClone({ directory: top, signal }, request) : {};
  const alone = { ...context, parent: undefined };
  const collected = await (from
    ? fromGit({ kind: 'base', ref: from, head, uncommitted: false }, options, alone)
    : fromDiff({ name, read: () => pullRequestDiff(number, gh), rulesAt }, options, alone));
  if (!head)
    warn(
      `The reviewers get the diff of ${name}, and the files here may be another version. To let them read its own, first run \`git fetch origin pull/${number}/head\`.`,
    );
  const { change } = collected;
  const [intent] = withinBytes(
    [{ path: `The text of ${name}`, text: redactor.text(request.text) }],
    MAX_INTENT_BYTES,
    warn,
  );
  return {
    ...collected,
    change: { ...change, description: name, version: head ? { kind: 'commit', id: head } : change.version },
    intent: intent?.text,
    continues: parent?.job.review.asked?.pr === number,
  };
}

function collect(selection: Selection, options: ReviewOptions, context: PrepareContext): Promise<Collected> {
  if (selection.kind === 'pr') return fromPullRequest(selection.number, options, context);
  if (selection.kind === 'diff') return fromDiff(namedDiff(selection.path, context), options, context);
  return fromGit(selection, options, context);
}

function checkPaths(
  options: ReviewOptions,
  { files, skipped, unreviewable }: Change,
  warn: PrepareContext['warn'],
): void {
  const globs = toList(options.path).join(', ');
  if (!globs || files.length + unreviewable.length > 0 || skipped.some(({ reason }) => reason !== OUTSIDE_PATHS))
    return;
  if (options.whole)
    throw usageError(`No file matches --path ${globs}.`, 'Check the glob. Files that git ignores are left out.');
  warn(`No changed file matches --path ${globs}. To review files that have not changed, add --whole.`);
}

/** Checks the options that only a review has, and collects the change. No model is called. */
export async function prepareReview(given: ReviewOptions, context: PrepareContext): Promise<ReviewSpec> {
  const { focus, warn, parent, seats = [] } = context;
  const options = parent ? repeatedOptions(given, parent.job.review) : given;
  const format = parseChoice('--format', options.format ?? 'text', REVIEW_FORMATS);
  const failOn = options.failOn === undefined ? null : parseChoice('--fail-on', options.failOn, SEVERITIES);
  const selection = parseSelection(options, Boolean(parent));
  const { change, continues, ...background } = await collect(selection, options, context);
  checkPaths(options, change, warn);
  const hidden = new HideRule(context.hide ?? [], [change.root]);
  background.rules &&= background.rules.filter(({ path }) => !hidden.has(join(change.root, path)));
  for (const hint of [hintOnEncoding(change), !options.path && hintOnPathAsFocus(focus, context.cwd)])
    if (hint) warn(hint);
  const fingerprints = fingerprintsOf(change.files, background.rules ?? [], focus, seats);
  if (parent && !continues)
    warn(`The last review was of another change (${parent.job.review.description}), so this is a fresh review.`);
  const earlier = parent && continues ? takeOver(parent, fingerprints) : undefined;
  const { parts, leftOut } = partsToSend(change.files, earlier, seats);
  const snapshots = takeSnapshots(change.files).map((each) => ({ ...each, fingerprint: fingerprints.get(each.path) }));
  return {
    description: change.description,
    focus,
    format,
    failOn,
    root: change.root,
    version: change.version,
    parts,
    snapshots: context.redactor.data(snapshots),
    skipped: change.skipped,
    unreviewable: [...change.unreviewable, ...leftOut],
    ...background,
    hide: context.hide,
    asked: askedIn(options),
    earlier,
  };
}
