import { existsSync, lutimesSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { CopyPlace, RunContext } from '../../core/job';
import { isInside, listFolder, realPathIfThere } from '../../files/folders';
import { statEntry } from '../../files/tree-entries';
import { applyInCopy } from '../../git/apply';
import type { Changes } from '../../git/shapes';
import type { EnvChanges } from '../../process/environment';
import { Scope } from '../../process/scope';
import type { Layer } from '../../sandbox/mounts';
import { hasMounts } from '../../sandbox/view';
import { layerOf, pythonsBeside, runConfined } from './confined';
import { findInstalled } from './installed';
import { copyPrepared, installedFolders, type Prepared, prepareInView } from './prepared';
import { Redirection } from './redirection';
import type { AttemptJob, Check } from './saved';
import { runInCopy } from './shell';
import { afterSetup } from './work-copy';

const shared = new WeakMap<RunContext, { prepared?: Promise<Prepared | null> }>();

/** Within `work`, the sandboxed checks of this run share one run of the set-up. */
export async function sharingSetup<Result>(context: RunContext, work: () => Promise<Result>): Promise<Result> {
  if (shared.has(context)) return work();
  const share: { prepared?: Promise<Prepared | null> } = {};
  shared.set(context, share);
  try {
    return await work();
  } finally {
    shared.delete(context);
    (await share.prepared?.catch(() => null))?.close();
  }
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
  job: AttemptJob,
  copy: CopyPlace,
  own: Layer[],
  context: RunContext,
  env?: EnvChanges,
): Promise<Check> {
  const layers = [...(env ? pythonsBeside(copy) : []).map(layerOf), ...own.flatMap((layer) => underPatch(layer, copy))];
  return runConfined({ command: job.check ?? '', copy, env }, layers, job, context);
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
    return await runInView(job, place, prepared.layers, context);
  } finally {
    scope.close();
  }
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
        return runInView(job, place, (await installedFolders(job, place, signal)).map(layerOf), context, given?.env);
      const redirection = given ?? (await Redirection.open(place, false, signal));
      redirection.layIn(await findInstalled(place.origin, job.hide ?? [], signal));
      const [lead] = redirection.leadsBack();
      if (!job.unsandboxedCheck) {
        if (lead)
          context.warn(
            `The check may fail because ${lead} leads to your checkout, which it cannot read. Install the project in a virtual environment or with --setup.`,
          );
        return runInView(job, place, [], context, redirection.env);
      }
      if (lead)
        context.warn(
          `The check may have tested your checkout in place of the patch, since ${lead} leads there. Install the project in a virtual environment or with --setup, or leave out --unsandboxed-check.`,
        );
      return runInCopy(
        { command: job.check ?? '', copy: place, env: redirection.env, isUntrusted: true },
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
export function checkPatch(job: AttemptJob, changes: Changes | null, context: RunContext): Promise<Check> {
  const { setup } = job;
  if (setup === null || job.unsandboxedCheck || !hasMounts()) return checkInCopy(job, changes, context);
  return sharingSetup(context, async () => {
    const share = shared.get(context) ?? {};
    share.prepared ??= prepareInView(job, setup, context);
    const prepared = await share.prepared;
    return prepared ? checkPrepared(job, prepared, changes, context) : checkInCopy(job, changes, context);
  });
}
