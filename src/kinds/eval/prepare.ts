import { resolveAgent } from '../../config/profiles';
import type { Seat } from '../../core/agent';
import { mapLimited } from '../../core/concurrency';
import { Refusal, usageError } from '../../core/errors';
import { NO_CONVENTIONS } from '../../core/job';
import { count, quotedPath } from '../../core/text';
import { type Git, openRepository } from '../../git/git';
import { readCommits } from '../../git/past';
import { specFor, type Terms, todaysReviewers, treesOfCommit } from '../review/api';
import type { ReviewSpec } from '../review/saved';
import { checkPromptSize, preflight } from '../shared/preflight';
import { exclusive, type Preparation } from '../shared/preparation';
import { inputContext, toTitle } from '../shared/prompt';
import { groupLimits, requirePlain, withLimits } from '../shared/seats';
import { outsideSeat } from '../shared/voices';
import { findCases, noCases } from './cases';
import { subjectOf } from './cases/message';
import { standingCautions } from './cautions';
import { hideCheckout } from './hiding';
import type { EvalOptions } from './options';
import { type Case, type EvalJob, type JudgedCase, type PreparedBug, type PreparedCase, waiting } from './saved';

/** Each is saved with its whole change. */
const MAX_CASES = 500;

async function chooseJudge(options: EvalOptions, seats: Seat[], { config, context }: Preparation): Promise<Seat> {
  const spec = options.judge ?? config.defaults.synthesizeWith;
  const first = seats[0]?.agent;
  const agent =
    spec === undefined && first ? { ...first, role: null } : await resolveAgent(spec ?? '', config, context);
  requirePlain(agent, 'as a judge');
  return outsideSeat(withLimits(agent, options));
}

function whyUnfit({ parts, unreviewable: [left] }: ReviewSpec): string | undefined {
  if (left) return `${quotedPath(left.file)} cannot be reviewed: ${left.reason}.`;
  return parts.length === 0 ? 'A review leaves out all of its files.' : undefined;
}

/** Returns the reason, if the case cannot be run. */
async function readCase(
  git: Git,
  { commit, bugs }: Case,
  terms: Terms,
): Promise<Omit<PreparedCase, 'subject'> | string> {
  try {
    const review = await specFor(await treesOfCommit(git, commit), terms);
    const unfit = whyUnfit(review);
    if (unfit) return unfit;
    const fixes: PreparedBug[] = [];
    for (const bug of bugs)
      fixes.push({ ...bug, change: await specFor(await treesOfCommit(git, bug.fix), { ...terms, noRules: true }) });
    const shown = fixes.filter(({ change }) => change.parts.length > 0);
    return shown.length > 0 ? { commit, review, bugs: shown } : 'A review leaves out all that its fix touches.';
  } catch (error) {
    if (error instanceof Refusal && error.code === 'usage') return error.message;
    throw error;
  }
}

async function readCases(git: Git, found: Case[], terms: Terms): Promise<Pick<EvalJob, 'cases' | 'unfit'>> {
  const commits = await readCommits(
    git,
    found.map(({ commit }) => commit),
  );
  const read = await mapLimited(found, 4, (each) => readCase(git, each, terms));
  const cases: PreparedCase[] = [];
  const unfit: JudgedCase[] = [];
  for (const [index, each] of found.entries()) {
    const [prepared = '', subject] = [read[index], terms.redactor.content(subjectOf(commits[index]?.message ?? ''))];
    if (typeof prepared === 'string')
      unfit.push({ ...waiting({ ...each, subject }), status: 'dropped', reason: prepared });
    else cases.push({ ...prepared, subject });
  }
  if (cases.length > 0 || !unfit[0]) return { cases, unfit };
  throw usageError(
    `No case can be reviewed. Of commit ${unfit[0].commit.slice(0, 10)}: ${unfit[0].reason}`,
    'Choose others with --since or --cases, or exclude less.',
  );
}

export async function prepareEval(options: EvalOptions, preparation: Preparation<EvalJob>): Promise<EvalJob> {
  const { line } = preparation;
  const { warn, redactor, signal = new AbortController().signal } = preparation.context;
  exclusive({ '--model': options.model, '--agents': options.agents });
  exclusive({ '--sandbox': options.sandbox, '--no-sandbox': options.noSandbox });
  const { cwd, hide } = preparation.job;
  const git = await openRepository(cwd, signal);
  const { seats, excludes } = await todaysReviewers(git, options, preparation);
  const judge = await chooseJudge(options, seats, preparation);
  const setting = {
    ...preparation.job,
    ...groupLimits(options, seats),
    ...(options.noSandbox && { sandbox: undefined }),
    seats,
    conventions: NO_CONVENTIONS,
  };
  if (!line.infoOnly) preflight(setting, [judge.agent]);
  const focus = options.focus ?? line.words ?? '';
  checkPromptSize(setting, focus);

  const context = inputContext(preparation, seats);
  const found = await findCases(git, options, { line, context, most: MAX_CASES });
  if (found.length === 0 && !line.infoOnly) throw noCases(options);
  const { cases, unfit } = await readCases(git, redactor.contents(found), {
    exclude: options.exclude,
    noRules: options.noRules,
    focus,
    signal,
    hide,
    redactor,
    seats,
    configuredExcludes: excludes,
  });
  const hidden = await hideCheckout(git, setting, options, warn);
  for (const caution of standingCautions({ seats, judge })) warn(caution);
  const title = toTitle(`${seats.map(({ name }) => name).join(', ')} on ${count(cases.length, 'case')}`);
  return { ...setting, ...hidden, kind: 'eval', title, focus, judge, cases, unfit };
}
