import { resolveAgent } from '../../config/profiles';
import type { Seat } from '../../core/agent';
import { usageError } from '../../core/errors';
import { NO_CONVENTIONS } from '../../core/job';
import { toList } from '../../core/options';
import { count } from '../../core/text';
import { type Git, openRepository } from '../../git/git';
import { type Terms, todaysReviewers } from '../review/api';
import { checkPromptSize, preflight } from '../shared/preflight';
import { exclusive, type Preparation } from '../shared/preparation';
import { inputContext, toTitle } from '../shared/prompt';
import { groupLimits, requirePlain, withLimits } from '../shared/seats';
import { outsideSeat } from '../shared/voices';
import { findCases, noCases } from './cases';
import { type ReadCases, readCases } from './cases/read';
import { Reserve } from './cases/reserve';
import { standingCautions } from './cautions';
import { hideCheckout } from './hiding';
import type { EvalOptions } from './options';
import type { Case, EvalJob, Further } from './saved';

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

/** One that a review could not take is replaced at once, so that the forecast counts the next. */
async function fitCases(git: Git, found: Case[], further: Further | undefined, terms: Terms): Promise<ReadCases> {
  const first = await readCases(git, found, terms);
  const more = further && (await new Reserve(git, further, terms, first).take(first.unfit.length));
  const [cases, unfit] = [first.cases.concat(more?.cases ?? []), first.unfit.concat(more?.unfit ?? [])];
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
  const { cases: found, further } = await findCases(git, options, { line, context, most: MAX_CASES });
  if (found.length === 0 && !line.infoOnly) throw noCases(options);
  const scope = {
    exclude: options.exclude === undefined ? undefined : toList(options.exclude),
    noRules: options.noRules,
    configuredExcludes: excludes,
  };
  const { cases, unfit } = await fitCases(git, found, further, { ...scope, focus, signal, hide, redactor, seats });
  const reserve =
    further && cases.length === found.length
      ? { ...scope, limit: found.length, further: redactor.contents(further) }
      : undefined;
  const hidden = await hideCheckout(git, setting, options, warn);
  for (const caution of standingCautions({ seats, judge })) warn(caution);
  const title = toTitle(`${seats.map(({ name }) => name).join(', ')} on ${count(cases.length, 'case')}`);
  return { ...setting, ...hidden, kind: 'eval', title, focus, judge, cases, unfit, ...(reserve && { reserve }) };
}
