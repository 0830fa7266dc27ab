import { type Refusal, usageError } from '../../core/errors';
import type { CopyPlace, RunContext } from '../../core/job';
import { ChangeRecorder } from '../../git/recorder';
import type { EnvChanges } from '../../process/environment';
import { pythonsBeside, runConfinedSetup } from './confined';
import { findInstalled } from './installed';
import { copyFolder, Mirror } from './mirror';
import { Redirection } from './redirection';
import type { AttemptJob, Check } from './saved';
import { isSetupConfined } from './settings';
import { runInCopy } from './shell';
import { copyStart } from './start';

/** A seat's private copy of the starting point, after the set-up. */
export interface WorkCopy {
  place: CopyPlace;
  recorder: ChangeRecorder;
  /** The user's files that the set-up changed. */
  preparedFiles: string[];
}

export const lastLines = (text: string, amount: number): string => text.split('\n').slice(-amount).join('\n');

function setupFailure(job: AttemptJob, { output }: Check): Refusal {
  const name = job.sandboxedSetup ? 'The configured setup' : '--setup';
  const confined = isSetupConfined(job) ? ' The sandbox also hides your credentials; your own --setup has them.' : '';
  return usageError(
    `${name} failed:\n${lastLines(output, 15)}`,
    `It runs in a copy that lacks ignored files, and secret ones such as .env that --reveal does not name.${confined}`,
  );
}

/** The set-up is tried without what the user has installed, which is slow to copy, and only then with it. */
export async function afterSetup<Before, Result>(
  job: AttemptJob,
  context: RunContext,
  before: (place: CopyPlace) => Promise<Before>,
  work: (before: Before, redirection: Redirection | null) => Promise<Result>,
): Promise<Result> {
  for (let withInstalled = false; ; withInstalled = true) {
    const copy = await copyStart(job, context.signal);
    try {
      const place = copy.placeFor(job.cwd);
      const opened = await before(place);
      if (job.setup === null) return await work(opened, null);
      const installed = await findInstalled(place.origin, job.hide ?? [], context.signal);
      const redirection = await Redirection.open(place, true, context.signal);
      if (withInstalled) redirection.layIn(installed);
      const order = { command: job.setup, copy: place, env: redirection.env };
      // The user's own command on the user's own code needs their caches and registry tokens.
      const setup = await (isSetupConfined(job)
        ? runConfinedSetup({ ...order, writable: pythonsBeside(place) }, [], job, context)
        : runInCopy(order, job, context));
      if (setup.passed) return await work(opened, redirection);
      if (withInstalled || installed.paths.length === 0 || setup.exitCode === undefined) throw setupFailure(job, setup);
    } finally {
      copy.close();
    }
  }
}

/** A copy after the set-up, which stays until it is closed. */
export interface HeldCopy {
  place: CopyPlace;
  env?: EnvChanges;
  mirror: Mirror;
  close(): Promise<void>;
}

/** What the set-up installed names the copy's path, so the checks take turns in this one copy. */
export function holdAfterSetup(job: AttemptJob, context: RunContext): Promise<HeldCopy> {
  return new Promise((resolve, reject) => {
    const ended: Promise<void> = afterSetup(
      job,
      context,
      async (place) => place,
      async (place, redirection) => {
        const original = `${place.top}.original/files`;
        await copyFolder(place.top, original, new Set(), context.signal);
        const mirror = new Mirror(original, place.top);
        await new Promise<void>((release) => {
          const close = (): Promise<void> => {
            release();
            return ended;
          };
          resolve({ place, env: redirection?.env, mirror, close });
        });
      },
    ).catch(reject);
  });
}

export function inWorkCopy(
  job: AttemptJob,
  context: RunContext,
  work: (copy: WorkCopy) => Promise<void>,
): Promise<void> {
  const known = [...job.start.uncommitted.map(({ path }) => path), ...job.start.borrowed];
  return afterSetup(
    job,
    context,
    async (place) => ({ place, recorder: await ChangeRecorder.open(place, known, job.start.keptBack) }),
    async (opened) => work({ ...opened, preparedFiles: job.setup === null ? [] : await opened.recorder.setAside() }),
  );
}
