// The starting point after the set-up has run in the view. The sandboxed checks of a run all begin from it.
import { mkdirSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import type { CopyPlace, RunContext } from '../../core/job';
import { foldersUp, isAtOrInside, listFolder, realPathIfThere } from '../../files/folders';
import { listIgnored } from '../../git/listing';
import { Scope } from '../../process/scope';
import type { Layer } from '../../sandbox/mounts';
import { canLayer } from '../../sandbox/view';
import { layerOf, runConfinedSetup } from './confined';
import { copyTree, findInstalled, isSmall, layIn, outermost } from './installed';
import { copyFolder } from './mirror';
import { poetryEnvironments } from './poetry';
import { activeEnvironments, sharedPython } from './python';
import type { AttemptJob } from './saved';
import { isSetupConfined } from './settings';
import { runInCopy } from './shell';
import { secretsOf } from './stand-ins';
import { copyStart } from './start';

export interface Prepared {
  place: CopyPlace;
  layers: Layer[];
  /** Large folders that the set-up made in the copy. */
  made: string[];
  close(): void;
}

/** Gives a copy the user's installed folders, and returns those that are layers. */
export async function installedFolders(
  job: AttemptJob,
  { top, origin }: CopyPlace,
  signal: AbortSignal,
): Promise<string[]> {
  const large = layIn(await findInstalled(origin, job.hide ?? [], signal), top);
  const environments = [...activeEnvironments(process.env), ...poetryEnvironments(foldersUp(job.cwd), process.env)];
  const outside = [...new Set(environments)].flatMap((path) => realPathIfThere(path) ?? []);
  return [...large, ...outside.filter((path) => !isAtOrInside(origin, path))];
}

/** Null if the set-up fails there, as one does that removes `node_modules` or calls sudo. */
export async function prepareInView(job: AttemptJob, command: string, context: RunContext): Promise<Prepared | null> {
  const { signal } = context;
  const copy = await copyStart(job, signal);
  const scope = new Scope();
  let prepared: Prepared | null = null;
  try {
    const place = copy.placeFor(job.cwd);
    const python = (await sharedPython(place.origin, signal))?.folders ?? [];
    const folders = outermost([...(await installedFolders(job, place, signal)), ...python]);
    const kept = (index: number): string => `${place.top}.layer-${index}`;
    const keeping = folders.map((path, index) => ({
      ...layerOf(path),
      kept: kept(index),
      ...(!canLayer(path, scope) && { standIn: kept(index) }),
    }));
    for (const { path, standIn } of keeping)
      if (standIn) await copyFolder(path, standIn, secretsOf(place.origin, job.hide), signal);
    const view = { copy: place.top, checkout: place.origin, layers: keeping };
    const running = isSetupConfined(job)
      ? runConfinedSetup({ command, copy: place }, keeping, job, context)
      : runInCopy({ command, copy: place, view }, job, context);
    const { passed } = await running;
    if (!passed) return null;
    const ignored = (await listIgnored(place.top, signal)).map((path) => join(place.top, path));
    const made = outermost(ignored.filter((path) => !isSmall(path)));
    const layers = [
      ...keeping.map(({ path, kept, standIn }) => ({
        path,
        sources: standIn ? [standIn] : [path, ...(listFolder(kept).length > 0 ? [kept] : [])],
      })),
      ...made.map((source) => ({ path: join(place.origin, relative(place.top, source)), sources: [source] })),
    ];
    prepared = { place, layers, made, close: () => copy.close() };
    return prepared;
  } finally {
    scope.close();
    if (!prepared) copy.close();
  }
}

export function copyPrepared({ place, made }: Prepared, scope: Scope): CopyPlace {
  const folder = dirname(scope.write('copy/.keep', ''));
  const top = join(realPathIfThere(folder) ?? folder, basename(place.top));
  copyTree(place.top, top, new Set(made));
  for (const path of made) mkdirSync(join(top, relative(place.top, path)));
  return { top, cwd: join(top, relative(place.top, place.cwd)), origin: place.origin, marker: scope.marker };
}
