import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { usageError } from '../../core/errors';
import { parseInteger } from '../../core/numbers';
import { toList } from '../../core/options';
import { count, oneLine } from '../../core/text';
import { listStaged } from '../../git/diff';
import { type Git, openRepository } from '../../git/git';
import { commitNamed, emptyTree, isAncestor } from '../../git/history';
import { prepareAttempt } from '../attempt/prepare';
import { baseAt } from '../review/change/base';
import { withFetchedCommits } from '../review/change/pull-request';
import { DismissalStore } from '../review/dismissals/store';
import { stands } from '../review/gate';
import { findingWords, latestReview, numberedFindings, pickFindings, reviewOfThisBranch } from '../review/latest';
import type { ReviewSpec } from '../review/saved';
import { type ReviewRun, takeOver } from '../review/second-look/plan';
import { preflight } from '../shared/preflight';
import { exclusive, type Preparation } from '../shared/preparation';
import { toTitle } from '../shared/prompt';
import { defaultProfile, withLimits } from '../shared/seats';
import { collectAgain } from './look';
import type { FixOptions } from './options';
import { taskFor } from './prompt';
import type { FixFinding, FixJob } from './saved';

const DEFAULT_ROUNDS = 2;

async function chooseFindings(
  review: ReviewRun,
  words: string[],
  context: Preparation['context'],
): Promise<FixFinding[]> {
  const numbered = await numberedFindings(review, context);
  if (words.length === 0) return numbered.filter((finding) => stands(finding) && !finding.excluded);
  if (findingWords(words).some((word) => /[g-z]/.test(word)))
    throw usageError(
      `fix takes the numbers or ids of findings, not "${oneLine(words.join(' '), 60)}".`,
      'Leave it out to fix all that are open. For a task of your own, use `cli-agents attempt`.',
    );
  return pickFindings(numbered, words).filter((finding) => {
    const why = finding.dismissed ? 'dismissed' : finding.excluded ? 'about a file that was left out' : 'refuted';
    if (stands(finding) && !finding.excluded) return true;
    context.warn(`Finding ${finding.number} is ${why}, so it is not sent.`);
    return false;
  });
}

/** "No finding is open" must not rest on a review of another branch, or of nothing. */
async function chooseWork(
  cwd: string,
  git: Git,
  words: string[],
  context: Preparation['context'],
): Promise<{ review: ReviewRun; chosen: FixFinding[] }> {
  const latest = await latestReview(cwd, git.signal);
  const chosen = await chooseFindings(latest, words, context);
  if (chosen.length > 0 || words.length > 0) return { review: latest, chosen };
  const own = await reviewOfThisBranch(latest, git);
  if (own && own !== latest) {
    context.warn(`The last review was not of this branch, so this goes back to the run ${own.id}, which was.`);
    return { review: own, chosen: await chooseFindings(own, words, context) };
  }
  const { snapshots, parts, earlier, description } = latest.job.review;
  if (!own) context.warn('The latest review was of another branch. Run `cli-agents review` on this one.');
  else if (!earlier && snapshots.length + parts.length + latest.state.calls.length === 0)
    context.warn(`The latest review, of ${description}, had nothing to review. It replaces any findings before it.`);
  return { review: latest, chosen };
}

/** Code that is missing from the working tree would pass for mended. */
async function widenedChange(run: ReviewRun, git: Git, context: Preparation['context']): Promise<ReviewSpec> {
  const review = { ...run, job: { ...run.job, review: await withFetchedCommits(git, run.job.review) } };
  const { origin, description, root, asked: { pr } = {} } = review.job.review;
  const isElsewhere = origin?.tip && origin.ref !== 'HEAD' && !(await isAncestor(git, origin.tip, 'HEAD'));
  const cwd = join(git.directory, relative(root, review.job.cwd));
  const spec = isElsewhere ? undefined : await collectAgain(review, existsSync(cwd) ? cwd : git.directory, context);
  if (spec?.earlier) return spec;
  throw usageError(
    `The latest review was of ${description}, which is not what is checked out here.`,
    pr === undefined
      ? 'Check that change out, or run `cli-agents review` on this one.'
      : `Run \`gh pr checkout ${pr}\` first. If you have, review it again with \`cli-agents review --pr ${pr}\`.`,
  );
}

/** What a second look needs of the review. The run keeps it, since the review may be pruned before a retry. */
async function takeReview(
  run: ReviewRun,
  { root, origin, asked, description }: ReviewSpec,
  { sandbox, hide }: Pick<FixJob, 'sandbox' | 'hide'>,
  options: FixOptions,
  context: Preparation['context'],
): Promise<FixJob['reviewed']> {
  const { job, state } = run;
  const { repository = job.review.root, baseline, committedDismissals = [] } = job.review;
  const lists = [undefined, ...(baseline && existsSync(baseline) ? [baseline] : [])];
  const dismissals = await Promise.all(lists.map((path) => new DismissalStore(repository, path).list(context)));
  const review: ReviewSpec = {
    ...job.review,
    root,
    origin,
    asked,
    description,
    version: { kind: 'working-tree' },
    parts: [],
    snapshots: job.review.snapshots.map(({ path, fingerprint }) => ({
      path,
      fingerprint,
      whole: false,
      stretches: [],
    })),
    earlier: undefined,
    dismissals: [...dismissals.flat(), ...committedDismissals],
  };
  // Not the effort, which would make them other reviewers.
  const limits = { timeout: options.timeout, idleTimeout: options.idleTimeout };
  const seats = job.seats.map((seat) => ({ ...seat, agent: withLimits(seat.agent, limits) }));
  const cwd = join(root, relative(job.review.root, job.cwd));
  const { findings = [], outside } = state;
  const { unread = [] } = takeOver(run, new Map());
  return {
    id: run.id,
    job: { ...job, cwd, sandbox, hide, seats, review, output: null, warnings: [] },
    state: { status: 'ok', answer: null, error: null, findings, outside, unread, skipped: [], gone: [] },
  };
}

export async function prepareFix(options: FixOptions, preparation: Preparation<FixJob>): Promise<FixJob> {
  const { context, line } = preparation;
  const { signal = new AbortController().signal } = context;
  exclusive({ '--model': options.model, '--agents': options.agents });
  const rounds = parseInteger('--rounds', options.rounds ?? DEFAULT_ROUNDS, 1);
  // A caller whose filter matched nothing does not mean all of them.
  if (!line.wordList && options.findings?.length === 0)
    throw usageError('The list of findings is empty.', 'Name some, or leave it out to fix all that are open.');
  const git = await openRepository(preparation.job.cwd, signal);
  const { review, chosen } = await chooseWork(
    preparation.job.cwd,
    git,
    line.wordList ?? toList(options.findings),
    context,
  );
  const isIdle = chosen.length === 0;

  // What was kept from the reviewers is kept from the fixer.
  const hidden = [...new Set([...(preparation.job.hide ?? []), ...(review.job.hide ?? [])])];
  const guard = {
    sandbox: options.sandbox ?? (preparation.job.sandbox || review.job.sandbox),
    hide: hidden.length > 0 ? hidden : undefined,
  };
  const asAnAttempt = {
    ...preparation,
    job: { ...preparation.job, ...guard },
    line: { infoOnly: line.infoOnly || isIdle },
    parent: undefined,
  };
  const agents = options.agents ?? options.model ?? defaultProfile(asAnAttempt);
  const change = isIdle ? review.job.review : await widenedChange(review, git, context);
  // The reviewed change must not choose the check that its own fix has to pass.
  const base = baseAt(git, (!change.asked?.whole && change.origin?.from) || 'HEAD');
  const attempt = await prepareAttempt({ ...options, agents, rounds: 1, task: taskFor(chosen) }, asAnAttempt, base);
  const reviewed = await takeReview(review, change, guard, options, context);
  const readers = reviewed.job.seats.map(({ agent }) => agent);
  if (!asAnAttempt.line.infoOnly) preflight({ ...attempt, seats: [] }, readers);
  return {
    ...attempt,
    kind: 'fix',
    title: toTitle(`${count(chosen.length, 'finding')} of ${review.job.review.description}`),
    rounds,
    reviewed,
    staged: await listStaged(git, (await commitNamed(git, 'HEAD')) ?? (await emptyTree(git))),
    chosen,
    apply: options.apply ?? false,
  };
}
