import { type Refusal, usageError } from '../core/errors';
import type { Job } from '../core/job';
import { flagName } from '../core/options';
import type { ReadContext } from '../files/stream';
import { handedOn } from '../kinds/shared/material';
import type { JobOptions } from '../kinds/shared/options';
import type { Preparation } from '../kinds/shared/preparation';
import { exclusive, parseAccess } from '../kinds/shared/preparation';
import { describeRun } from '../runs/describe';
import { listHeaders, readHeader, resolveId, stillRunning } from '../runs/header';
import { projectFinder, sameProjectAs } from '../runs/place';
import type { Run } from '../runs/run';
import { hiddenAmong } from '../secrets/hide-rule';
import { redactorFor } from '../secrets/redactor';
import type { LoadedKind } from './kinds';
import { openRun } from './open';

type Say = ((message: string) => void) | undefined;

/** A follow-up keeps the earlier run's seats, unless its kind says otherwise. */
const SEAT_CHOICES = ['model', 'providerModel', 'session', 'agents'];

const nothingToContinue = (kind: string, cwd: string): Refusal =>
  usageError(
    `There is no earlier ${kind} in ${projectFinder()(cwd)} to continue.`,
    'Leave out --continue, or name a run with --run.',
  );

/** This folder's own goes first, so that each package of a large repository can keep its thread. */
function latestRunId(kind: string, cwd: string, say: Say): string {
  const isHere = sameProjectAs(cwd);
  const runs = listHeaders().filter((run) => run.kind === kind && isHere(run));
  const [newest] = runs;
  if (!newest) throw nothingToContinue(kind, cwd);
  const run = runs.find((each) => each.cwd === cwd) ?? newest;
  if (run.cwd !== cwd || run !== newest) say?.(`Continuing ${describeRun(run)}`);
  if (run.cwd !== cwd) say?.(`It goes on in ${run.cwd}, where it began.`);
  if (run !== newest) say?.(`For the newer one in ${newest.cwd}, give --run ${newest.id}.`);
  return run.id;
}

/** The run that `--run` names, or else the latest of this kind in this folder or its repository. */
export async function findParent(
  { name: kind, access, reseats = [], parent }: LoadedKind,
  options: JobOptions,
  cwd: string,
  say: Say,
): Promise<Run> {
  const choices = Object.entries(options).filter(([name]) => SEAT_CHOICES.includes(name) && !reseats.includes(name));
  exclusive({
    [options.continue ? '--continue' : '--run']: true,
    ...Object.fromEntries(choices.map(([name, value]) => [flagName(name), value])),
  });
  const named = options.run === undefined ? undefined : resolveId(options.run, (header) => header.kind === kind);
  const own = await parent?.(named, options, named === undefined ? cwd : readHeader(named).cwd);
  if (parent && !own && named === undefined) throw nothingToContinue(kind, cwd);
  const run = own ?? (await openRun(named ?? latestRunId(kind, cwd, say))).run;
  const { id, job, state } = run;
  if (state.status === 'running') throw stillRunning(id);
  // --cwd also says where an agent may write, and that must not move.
  const mayMove = options.continue && (access ?? parseAccess(options.access)) === 'read-only';
  if (options.cwd !== undefined && cwd !== job.cwd && !mayMove) {
    throw usageError(`The run ${id} worked in ${job.cwd}, and a follow-up stays there.`, 'Leave out --cwd.');
  }
  if (job.kind !== kind) {
    throw usageError(`The run ${id} was made by ${job.kind}, not by ${kind}.`, 'Follow it up with the same command.');
  }
  return run;
}

/** The question and the result of the run that `--from` names. */
export async function findSource(
  given: string,
  { cwd, hide }: Pick<Job, 'cwd' | 'hide'>,
  { warn, notice }: ReadContext,
): Promise<Preparation['source']> {
  const { kind, run } = await openRun(resolveId(given));
  const { id, job, state } = run;
  if (state.status === 'running') throw stillRunning(id);
  const { question, result } = await kind.handOver(run, { warn });
  if (result === null)
    throw usageError(`The run ${id} has no result to pass on.`, `Finish it with \`cli-agents runs retry ${id}\`.`);
  notice?.(`Passing on ${describeRun({ ...run, kind: job.kind, title: job.title })}`);
  if (!sameProjectAs(cwd)(job)) warn(`--from passes on the run ${id} of another project, ${job.cwd}.`);
  const isWhole = state.status === 'ok';
  if (!isWhole) warn(`The run ${id} did not end whole (${state.status}), so --from passes on only what it has.`);
  if (hiddenAmong(job.hide).length > hiddenAmong(hide).length)
    warn(`The run ${id} hid files that this one does not. Give --hide again.`);
  return { title: job.title, material: redactorFor(job).contents(handedOn(job.kind, question, result, isWhole)) };
}
