import { existsSync, lutimesSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { CopyPlace, RunContext } from '../../core/job';
import { isInside, listFolder, realPathIfThere } from '../../files/folders';
import { statEntry } from '../../files/tree-entries';
import { applyInCopy } from '../../git/apply';
import type { Changes } from '../../git/shapes';
import type { EnvChanges } from '../../process/environment';
import { removeTree } from '../../process/remove';
import { Scope } from '../../process/scope';
import type { Layer } from '../../sandbox/mounts';
import { hasMounts } from '../../sandbox/view';
import { SecretFiles } from '../../secrets/files';
import { layerOf, pythonsBeside, runConfined } from './confined';
import { findInstalled } from './installed';
import { copyPrepared, installedFolders, type Prepared, prepareInView } from './prepared';
import { Redirection } from './redirection';
import type { AttemptJob, Check } from './saved';
import { runInCopy } from './shell';
import { StandIns, secretsOf } from './stand-ins';
import { afterSetup, type HeldCopy, holdAfterSetup } from './work-copy';

/** A seat's own command gets no secret file, not even one that the set-up made. */
type CheckJob = AttemptJob & { isSeats?: true };

interface Share {
  context: RunContext;
  standIns: StandIns;
  prepared?: Promise<Prepared | null>;
  held?: Promise<HeldCopy>;
}

const shared = new WeakMap<RunContext, Share>();

/** Within `work`, the sandboxed checks of this run share one run of the set-up, and the copies of installed folders. */
export async function sharingSetup<Result>(
  context: RunContext,
  work: (share: Share) => Promise<Result>,
): Promise<Result> {
  const known = shared.get(context);
  if (known) return work(known);
  const share: Share = { context, standIns: new StandIns() };
  shared.set(context, share);
  try {
    return await work(share);
  } finally {
    shared.delete(context);
    share.standIns.close();
    (await share.prepared?.catch(() => null))?.close();
    await (await share.held?.catch(() => null))?.close();
  }
}

/** For a check that can be stopped by itself, while what the run shares goes on. */
export function stoppedBy(signal: AbortSignal, context: RunContext): RunContext {
  const own = { ...context, signal: AbortSignal.any([signal, context.signal]) };
  const share = shared.get(context);
  if (share) shared.set(own, share);
  return own;
}

async function patch(job: AttemptJob, { top, marker }: CopyPlace, changes: Changes): Promise<void> {
  const before = changes.files.map(({ path }) => statEntry(top, path)?.mtimeMs ?? 0);
  await applyInCopy({ directory: top, within: marker }, changes);
  if (job.setup === null) return;
  // Python and some builds count whole seconds, and would keep what the set-up made of the unpatched file.
  for (const [index, { path }] of changes.files.entries()) {
    const time = new Date(Math.max(Date.now(), (before[index] ?? 0) + 1000));
    if (statEntry(top, path)) lutimesSync(join(top, path), time, time);
  }
}

/** A layer must not cover what the patch put in its place. */
function underPatch(layer: Layer, { top, origin }: CopyPlace): Layer[] {
  if (!isInside(origin, layer.path)) return [layer];
  const own = join(top, relative(origin, layer.path));
  if (!existsSync(own)) return realPathIfThere(dirname(own)) === dirname(own) ? [layer] : [];
  if (realPathIfThere(own) !== own || !existsSync(`${own}/`)) return [];
  return [listFolder(own).length > 0 ? { ...layer, sources: [...layer.sources, own] } : layer];
}

function runInView(
  job: CheckJob,
  copy: CopyPlace,
  changes: Changes | null,
  own: Layer[],
  context: RunContext,
  env?: EnvChanges,
): Promise<Check> {
  const layers = [...(env ? pythonsBeside(copy) : []).map(layerOf), ...own.flatMap((layer) => underPatch(layer, copy))];
  if (job.isSeats)
    for (const path of new SecretFiles(job.hide ?? [], [copy.top]).withSecretNames())
      if (isInside(copy.top, path) && realPathIfThere(dirname(path)) === dirname(path)) removeTree(path);
  return sharingSetup(context, async ({ standIns }) => {
    const secrets = (): Set<string> => secretsOf(copy.origin, job.hide);
    const writable = hasMounts() ? await standIns.provide(layers, secrets, context.signal) : layers;
    return runConfined({ command: job.check ?? '', copy, env, changes }, writable, job, context);
  });
}

async function checkPrepared(
  job: AttemptJob,
  prepared: Prepared,
  changes: Changes | null,
  context: RunContext,
): Promise<Check> {
  const scope = new Scope();
  try {
    const place = copyPrepared(prepared, scope);
    if (changes) await patch(job, place, changes);
    return await runInView(job, place, changes, prepared.layers, context);
  } finally {
    scope.close();
  }
}

async function checkHeld(
  job: AttemptJob,
  held: HeldCopy,
  changes: Changes | null,
  context: RunContext,
): Promise<Check> {
  const { place, env, mirror } = held;
  await mirror.reset(context.signal);
  if (changes) await patch(job, place, changes);
  return runInView(
    job,
    place,
    changes,
    (await installedFolders(job, place, context.signal)).map(layerOf),
    context,
    env,
  );
}

function checkInCopy(job: AttemptJob, changes: Changes | null, context: RunContext): Promise<Check> {
  const { signal } = context;
  return afterSetup(
    job,
    context,
    async (place) => place,
    async (place, given) => {
      if (changes) await patch(job, place, changes);
      if (!job.unsandboxedCheck && hasMounts())
        return runInView(
          job,
          place,
          changes,
          (await installedFolders(job, place, signal)).map(layerOf),
          context,
          given?.env,
        );
      const redirection = given ?? (await Redirection.open(place, false, signal));
      redirection.layIn(await findInstalled(place.origin, job.hide ?? [], signal));
      const [lead] = redirection.leadsBack();
      if (!job.unsandboxedCheck) {
        if (lead)
          context.warn(
            `The check may fail because ${lead} leads to your checkout, which it cannot read. Install the project in a virtual environment or with --setup.`,
          );
        return runInView(job, place, changes, [], context, redirection.env);
      }
      if (lead)
        context.warn(
          `The check may have tested your checkout in place of the patch, since ${lead} leads there. Install the project in a virtual environment or with --setup, or leave out --unsandboxed-check.`,
        );
      return runInCopy(
        { command: job.check ?? '', copy: place, env: redirection.env, isUntrusted: true, changes },
        job,
        context,
      );
    },
  );
}

/**
 * Runs the job's check on the starting point plus the changes, in a clean view of its own. Null checks it untouched.
 * The caller queues checks, and puts `sharingSetup` around the run so that the set-up is not repeated for each.
 */
export function checkPatch(job: CheckJob, changes: Changes | null, context: RunContext): Promise<Check> {
  const { setup } = job;
  if (setup === null || job.unsandboxedCheck || !hasMounts()) return checkInCopy(job, changes, context);
  return sharingSetup(context, async (share) => {
    share.prepared ??= prepareInView(job, setup, share.context);
    const prepared = await share.prepared;
    if (prepared) return checkPrepared(job, prepared, changes, context);
    share.held ??= holdAfterSetup(job, share.context);
    return checkHeld(job, await share.held, changes, context);
  });
}
