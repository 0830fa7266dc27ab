import { baseAt } from '../../config/base';
import { findTestCommand } from '../../config/test-command';
import { type Failure, usageError } from '../../core/errors';
import { parseInteger } from '../../core/numbers';
import { toList } from '../../core/options';
import { count, oneLine } from '../../core/text';
import { listStaged } from '../../git/diff';
import { type Git, openRepository } from '../../git/git';
import { commitNamed, emptyTree } from '../../git/history';
import { sandboxFault } from '../../sandbox/availability';
import { prepareAttempt } from '../attempt/api';
import {
  continuedHere,
  currentReview,
  findingsAsTheyStand,
  findingsNotHere,
  findingWords,
  keptForLook,
  namedFindings,
  placeOf,
  type ReviewRun,
  stands,
} from '../review/api';
import { preflight } from '../shared/preflight';
import { exclusive, type Preparation } from '../shared/preparation';
import { toTitle } from '../shared/prompt';
import { defaultProfile, withLimits } from '../shared/seats';
import { baseOf } from './look';
import type { FixOptions } from './options';
import { taskFor } from './prompt';
import type { FixFinding, FixJob } from './saved';

const DEFAULT_ROUNDS = 2;

const isOpen = (finding: FixFinding): boolean => stands(finding) && !finding.excluded;

async function chooseFindings(
  review: ReviewRun,
  words: string[],
  context: Preparation['context'],
): Promise<FixFinding[]> {
  if (words.length === 0) return (await findingsAsTheyStand(review, context)).filter(isOpen);
  if (findingWords(words).some((word) => /[g-z]/.test(word)))
    throw usageError(
      `fix takes the numbers or ids of findings, not "${oneLine(words.join(' '), 60)}".`,
      'Leave it out to fix all that are open. For a task of your own, use `cli-agents attempt`.',
    );
  const named = await namedFindings(await placeOf(review.job.cwd), words, context);
  const stray = named.find(({ run }) => run.id !== review.id);
  if (stray)
    throw usageError(
      `That names "${oneLine(stray.findings[0]?.title ?? '', 60)}" of the run ${stray.run.id}, and fix works on the current review, ${review.id}.`,
      '`cli-agents findings show` lists its findings.',
    );
  return named
    .flatMap(({ findings }) => findings)
    .filter((finding) => {
      const why = finding.dismissed ? 'dismissed' : finding.excluded ? 'about a file that was left out' : 'refuted';
      if (!isOpen(finding)) context.warn(`Finding ${finding.number} is ${why}, so it is not sent.`);
      return isOpen(finding);
    });
}

/** "No finding is open" must not seem to rest on more than it does. */
function warnIfEmpty({ job: { review }, state }: ReviewRun, warn: (message: string) => void): void {
  if (!review.earlier && review.snapshots.length + review.parts.length + state.calls.length === 0)
    warn(`The current review, of ${review.description}, had nothing to review. It replaces any findings before it.`);
}

/** Code that is missing from the working tree would pass for mended. */
async function checkedOut(run: ReviewRun, git: Git): Promise<ReviewRun> {
  const here = await continuedHere(run, git);
  if (here) return here;
  const { description, asked: { pr } = {} } = run.job.review;
  throw usageError(
    `The current review was of ${description}, which is not what is checked out here.`,
    pr === undefined
      ? 'Check that change out, or run `cli-agents review` on this one.'
      : `Run \`gh pr checkout ${pr}\` first. If you have, review it again with \`cli-agents review --pr ${pr}\`.`,
  );
}

function refuseMissing(missing: FixFinding[]): void {
  if (missing.length === 0) return;
  const files = oneLine([...new Set(missing.map(({ file }) => file))].join(', '), 200);
  throw usageError(
    `The code of finding ${missing.map(({ number }) => number).join(', ')} is not checked out, in ${files}.`,
    'Bring it back, as with `git stash pop`, or name the other findings. If it is gone for good, run `cli-agents review -c`.',
  );
}

/** What it failed to read may hold any fault, so mending what it found is not all. */
const failureOf = ({ id, state: { error } }: ReviewRun): Failure | undefined =>
  error
    ? {
        code: error.code,
        message: `The review was incomplete, so it may have missed findings. ${error.message}`,
        hint: `Finish it with \`cli-agents runs retry ${id}\`, or name the findings to fix.`,
      }
    : undefined;

export async function prepareFix(options: FixOptions, preparation: Preparation<FixJob>): Promise<FixJob> {
  const { context, line } = preparation;
  const { signal = new AbortController().signal } = context;
  exclusive({ '--model': options.model, '--agents': options.agents });
  const rounds = parseInteger('--rounds', options.rounds ?? DEFAULT_ROUNDS, 1);
  // A caller whose filter matched nothing does not mean all of them.
  if (!line.wordList && options.findings?.length === 0)
    throw usageError('The list of findings is empty.', 'Name some, or leave it out to fix all that are open.');
  const git = await openRepository(preparation.job.cwd, signal);
  const review = await currentReview(await placeOf(git.directory, signal));
  // An earlier release saved its findings with the keys that they quote.
  if (review.job.review.asked?.plan !== undefined)
    throw usageError(
      `The current review is of ${review.job.review.description}, and fix mends code.`,
      'Change the plan, and run `cli-agents review -c`. For the findings on your change, first run `cli-agents review -c --uncommitted`.',
    );
  const words = line.wordList ?? toList(options.findings);
  const chosen = context.redactor.contents(await chooseFindings(review, words, context));
  const isIdle = chosen.length === 0;
  if (isIdle) warnIfEmpty(review, context.warn);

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
    // No copy is made then, so what one would lack is no news.
    context: isIdle ? { ...context, warn() {} } : context,
    parent: undefined,
  };
  const agents = options.agents ?? options.model ?? defaultProfile(asAnAttempt);
  // The run keeps it, since the review may be pruned before a retry.
  const kept = await keptForLook(isIdle ? review : await checkedOut(review, git), git, context);
  refuseMissing(await findingsNotHere(kept, chosen, git));
  const base = baseAt(git, baseOf(kept.job.review));
  const attempt = await prepareAttempt(
    { ...options, agents, rounds: 1, task: taskFor(chosen, true) },
    asAnAttempt,
    base,
  );
  // Not the effort, which would make them other reviewers.
  const limits = { timeout: options.timeout, idleTimeout: options.idleTimeout };
  const seats = kept.job.seats.map((seat) => ({ ...seat, agent: withLimits(seat.agent, limits) }));
  const reviewed = {
    id: review.id,
    job: { ...kept.job, ...guard, seats, review: { ...kept.job.review, hide: guard.hide } },
    state: context.redactor.contents(kept.state),
  };
  const runsTests = attempt.check !== null && (!attempt.unsandboxedCheck || !sandboxFault());
  if (attempt.check !== null && !runsTests && !isIdle)
    context.warn("No regression test is run, since a model's command runs only in the sandbox.");
  const readers = reviewed.job.seats.map(({ agent }) => agent);
  if (!asAnAttempt.line.infoOnly) preflight({ ...attempt, seats: [] }, readers);
  return {
    ...attempt,
    kind: 'fix',
    title: toTitle(`${count(chosen.length, 'finding')} of ${review.job.review.description}`),
    subject: kept.job.subject,
    rounds,
    reviewed,
    staged: await listStaged(git, (await commitNamed(git, 'HEAD')) ?? (await emptyTree(git))),
    chosen,
    apply: options.apply ?? false,
    task: taskFor(chosen, runsTests),
    runsTests,
    suggestedCheck: attempt.check === null ? findTestCommand(git.directory) : undefined,
    reviewFailure: words.length === 0 ? failureOf(review) : undefined,
  };
}
