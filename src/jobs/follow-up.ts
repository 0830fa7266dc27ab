import { usageError } from '../core/errors';
import { flagName } from '../core/options';
import type { Kind } from '../kinds/kind';
import type { JobOptions } from '../kinds/shared/options';
import type { Preparation } from '../kinds/shared/preparation';
import { exclusive } from '../kinds/shared/preparation';
import { listHeaders, resolveId, stillRunning } from '../runs/header';
import type { Run } from '../runs/run';
import { openRun } from './open';

/** A follow-up keeps the earlier run's seats, unless its kind says otherwise. */
const SEAT_CHOICES = ['model', 'providerModel', 'session', 'agents'];

function latestRunId(kind: string, cwd: string): string {
  const latest = listHeaders().find((run) => run.kind === kind && run.cwd === cwd);
  if (latest) return latest.id;
  throw usageError(
    `There is no earlier ${kind} in ${cwd} to continue.`,
    'Leave out --continue, or name a run with --run.',
  );
}

/** The run that `--run` names, or else the latest of this kind in this directory. */
export async function findParent(
  { name: kind, reseats = [], successor }: Kind,
  options: JobOptions,
  cwd: string,
): Promise<Run> {
  const choices = Object.entries(options).filter(([name]) => SEAT_CHOICES.includes(name) && !reseats.includes(name));
  exclusive({
    [options.continue ? '--continue' : '--run']: true,
    ...Object.fromEntries(choices.map(([name, value]) => [flagName(name), value])),
  });
  const named =
    options.run === undefined ? latestRunId(kind, cwd) : resolveId(options.run, (header) => header.kind === kind);
  const run = (await successor?.(named)) ?? (await openRun(named)).run;
  const { id, job, state } = run;
  if (state.status === 'running') throw stillRunning(id);
  if (options.cwd !== undefined && cwd !== job.cwd) {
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
  hide: string[] | undefined,
  warn: (message: string) => void,
): Promise<Preparation['source']> {
  const { kind, run } = await openRun(resolveId(given));
  const { id, job, state } = run;
  if (state.status === 'running') throw stillRunning(id);
  const { question, result } = await kind.handOver(run, { warn });
  if (result === null)
    throw usageError(`The run ${id} has no result to pass on.`, `Finish it with \`cli-agents runs retry ${id}\`.`);
  const isWhole = state.status === 'ok';
  if (!isWhole) warn(`The run ${id} did not end whole (${state.status}), so --from passes on only what it has.`);
  if (job.hide && !hide) warn(`The run ${id} hid files that this one does not. Give --sandbox and --hide again.`);
  const material = [
    { label: `the question of an earlier ${job.kind}`, text: question },
    { label: `${isWhole ? 'its' : 'its incomplete'} result; any participants in it are that run's own`, text: result },
  ];
  return { title: job.title, material };
}
