// Runs code that is not the user's own: a check, or a set-up that the repository gave.
import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { usageError } from '../../core/errors';
import type { CopyPlace, RunContext } from '../../core/job';
import { isAtOrInside, listFolder, realPathIfThere, walkTree } from '../../files/folders';
import { Scope } from '../../process/scope';
import { writableCaches } from '../../sandbox/caches';
import type { Layer } from '../../sandbox/mounts';
import { canLayer, hasMounts } from '../../sandbox/view';
import { copyTree, hasRoomFor, outermost } from './installed';
import type { AttemptJob, Check } from './saved';
import { runInCopy, type ShellOrder } from './shell';
import { cacheStandIn } from './stand-ins';

type Order = Omit<ShellOrder, 'view' | 'isUntrusted'>;

export const layerOf = (path: string): Layer => ({ path, sources: [path] });

/** What lies beside the copy is as private as the copy: a set-up without the view keeps its Python there. */
export const pythonsBeside = ({ top }: CopyPlace): string[] =>
  listFolder(dirname(top)).flatMap(({ name }) => (name.includes('.python') ? join(dirname(top), name) : []));

export async function runConfined(order: Order, own: Layer[], job: AttemptJob, context: RunContext): Promise<Check> {
  const { copy, env } = order;
  const scope = new Scope();
  try {
    // Only mounts give the sandbox a /tmp of its own.
    const empty = hasMounts() ? undefined : `${copy.top}.cache`;
    if (empty) mkdirSync(empty, { recursive: true });
    const caches = writableCaches(process.env, scope, empty);
    const cached = outermost(caches.folders).filter((path) => !isAtOrInside(copy.origin, path));
    const cacheLayer = (path: string): Layer =>
      hasMounts() && !canLayer(path, scope) ? cacheStandIn(path, scope) : layerOf(path);
    const layers = [...[...cached, ...(empty ? [empty] : [])].map(cacheLayer), ...own];
    const view = { copy: copy.top, checkout: copy.origin, layers };
    return await runInCopy({ ...order, view, isUntrusted: true, env: { ...env, ...caches.env } }, job, context);
  } finally {
    scope.close();
  }
}

const isGitEntry = (name: string): boolean => name.toLowerCase() === '.git';

const gitEntriesIn = (top: string): string[] =>
  [...walkTree(top, ({ entry }) => !isGitEntry(entry.name))].flatMap(({ path, entry }) =>
    isGitEntry(entry.name) ? path : [],
  );

/**
 * Git and the agents work in the copy afterwards, outside the sandbox. So the git folders, whose settings name
 * programs, are put back as they were, and the working directory must not have become a link.
 */
export async function runConfinedSetup(
  order: Order,
  own: Layer[],
  job: AttemptJob,
  context: RunContext,
): Promise<Check> {
  const { top, cwd } = order.copy;
  const realCwd = realPathIfThere(cwd);
  const scope = new Scope();
  try {
    const kept = gitEntriesIn(top).map((path, index) => ({
      path,
      saved: join(dirname(scope.write(`${index}/.keep`, '')), 'git'),
    }));
    for (const { path, saved } of kept) copyTree(join(top, path), saved);
    const outcome = await runConfined({ ...order, keepsNetwork: true }, own, job, context);
    for (const path of gitEntriesIn(top)) rmSync(join(top, path), { recursive: true, force: true });
    for (const { path, saved } of kept) if (hasRoomFor(top, path)) copyTree(saved, join(top, path));
    if (realPathIfThere(cwd) === realCwd) return outcome;
    throw usageError('The set-up replaced the working directory.', 'Leave it out with --setup none.');
  } finally {
    scope.close();
  }
}
