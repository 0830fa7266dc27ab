import { type Refusal, usageError } from '../../core/errors';
import type { CopyPlace, RunContext } from '../../core/job';
import { Ledger } from '../../git/ledger';
import { copyWorkingTree } from '../../git/working-tree';
import { Detour } from './detour';
import { findInstalled } from './installed';
import type { AttemptJob, Check } from './saved';
import { runInCopy } from './shell';

/** A private copy of the starting point, after the set-up. */
export interface Workshop {
  place: CopyPlace;
  ledger: Ledger;
  /** The user's files that the set-up changed. */
  preparedFiles: string[];
  /** The environment that the set-up had. Null without one. */
  detour: Detour | null;
}

export const lastLines = (text: string, amount: number): string => text.split('\n').slice(-amount).join('\n');

const setupFailure = ({ output }: Check): Refusal =>
  usageError(`--setup failed:\n${lastLines(output, 15)}`, 'It runs in a copy that lacks ignored files such as .env.');

export const openLedger = ({ start }: AttemptJob, place: CopyPlace): Promise<Ledger> =>
  Ledger.open(place, [...start.uncommitted.map(({ path }) => path), ...start.borrowed]);

/** The set-up is tried without what the user has installed, which is slow to copy, and only then with it. */
export async function inWorkshop<Result>(
  job: AttemptJob,
  context: RunContext,
  work: (workshop: Workshop) => Promise<Result>,
): Promise<Result> {
  for (let withInstalled = false; ; withInstalled = true) {
    const copy = await copyWorkingTree(job.start, context.signal);
    try {
      const place = copy.placeFor(job.cwd);
      const ledger = await openLedger(job, place);
      if (job.setup === null) return await work({ place, ledger, preparedFiles: [], detour: null });
      const installed = await findInstalled(place.origin, job.hide ?? [], context.signal);
      const detour = await Detour.open(place, true, context.signal);
      if (withInstalled) detour.layIn(installed);
      // The user's own command on the user's own code, which needs their caches and registry tokens.
      const setup = await runInCopy({ command: job.setup, copy: place, env: detour.env }, job, context);
      if (setup.passed) return await work({ place, ledger, preparedFiles: await ledger.setAside(), detour });
      if (withInstalled || installed.paths.length === 0 || setup.exitCode === undefined) throw setupFailure(setup);
    } finally {
      copy.close();
    }
  }
}
