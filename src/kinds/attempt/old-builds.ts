// Takes out of a check's sight what was built from the unpatched code, whether by the user or by the set-up.
// Limit: a build that was copied into another package or `node_modules` stays in sight.
import { existsSync, rmSync } from 'node:fs';
import { dirname, join, posix, relative, resolve, sep } from 'node:path';
import type { CopyPlace } from '../../core/job';
import { oncePer } from '../../core/once';
import { shellWord } from '../../core/text';
import { isAtOrInside, isInside, listFolder, realPathIfThere } from '../../files/folders';
import { readOpening } from '../../files/opening';
import { listTracked } from '../../git/listing';
import type { Changes, WorkingTree } from '../../git/shapes';
import type { EnvChanges } from '../../process/environment';
import type { Layer } from '../../sandbox/mounts';
import { hasMounts, type View } from '../../sandbox/view';
import { outdatedBy, type Tree } from './build-outputs';
import { activeEnvironments } from './python';

interface Order {
  command: string;
  copy: CopyPlace;
  view?: View;
  env?: EnvChanges;
  changes?: Changes | null;
}

const MAX_READ_BYTES = 2 ** 20;
/** It keeps an output folder in git, and does not make it source. */
const KEEPER = /(^|\/)\.(gitkeep|keep|gitignore|npmignore)$/;

function withFolders(paths: string[]): Set<string> {
  const all = new Set<string>();
  for (const path of paths) for (let at = path; at !== '.' && !all.has(at); at = posix.dirname(at)) all.add(at);
  return all;
}

/** A layer can be changed only from inside. If that fails, the check must not go on to pass. */
const removal = (paths: string[]): string =>
  `(set -- ${paths.map(shellWord).join(' ')}; rm -rf "$@"; test -z "$(find "$@" -type f -size +0)") 2>/dev/null || ` +
  `{ echo 'An old build cannot be removed: Read-only file system'; exit 1; }; `;

export async function clearOldBuilds(
  { command, copy, view, env, changes }: Order,
  start: WorkingTree,
  signal: AbortSignal,
): Promise<Pick<Order, 'command' | 'view'> & { oldBuilds: string[] }> {
  const { top, origin } = copy;
  const mounted = view && hasMounts() ? view : undefined;
  const layers = mounted?.layers ?? [];
  const seenAt = (path: string): string => resolve(mounted?.checkout ?? top, path);
  const layersOver = (path: string): Layer[] => layers.filter((layer) => isAtOrInside(layer.path, seenAt(path)));
  const placesOf = (path: string): string[] =>
    [
      ...layersOver(path).flatMap((layer) =>
        layer.sources.map((each) => join(each, relative(layer.path, seenAt(path)))),
      ),
      resolve(top, path),
    ].filter((place) => existsSync(place));

  const files = changes?.files ?? [];
  const tracked = await listTracked(top, signal);
  const started = [...tracked, ...start.uncommitted.map(({ path }) => path), ...start.borrowed];
  const sources = withFolders(started.filter((path) => !KEEPER.test(path)));
  const written = new Set(files.map(({ path }) => path));
  const kept = withFolders([...written, ...started.filter((path) => KEEPER.test(path))]);
  const list = oncePer((folder: string) => {
    const mountPoints = layers.flatMap(({ path, sources: [source = path] }) =>
      dirname(path) === seenAt(folder)
        ? listFolder(dirname(source)).filter(({ name }) => join(seenAt(folder), name) === path)
        : [],
    );
    const entries = [...mountPoints, ...placesOf(folder).flatMap((place) => listFolder(place))];
    return [...new Map(entries.map((entry) => [entry.name, entry])).values()];
  });
  const tree: Tree = {
    list,
    read: (path, bytes = MAX_READ_BYTES) =>
      placesOf(path)
        .map((place) => readOpening(place, bytes) ?? '')
        .join('\n'),
    isSource: (path) => sources.has(path),
    tops: [origin, top],
  };
  const changed = files.flatMap(({ path, from }) => (from ? [path, from] : path));
  const environments = activeEnvironments({ ...process.env, ...env }).flatMap((path) => realPathIfThere(path) ?? []);
  const found = outdatedBy(
    changed,
    tree,
    environments.filter((path) => !isAtOrInside(seenAt('.'), path)),
  );

  const lessKept = (path: string): string[] => {
    if (!kept.has(path)) return [path];
    return written.has(path) ? [] : list(path).flatMap(({ name }) => lessKept(`${path}/${name}`));
  };
  const outdated = [...found.values()].flat().flatMap(lessKept);
  for (const path of outdated) {
    const own = resolve(top, path);
    // Only what lies in or beside the copy is ours to remove, wherever a link may lead.
    if (isAtOrInside(dirname(top), realPathIfThere(dirname(own)) ?? sep)) rmSync(own, { recursive: true, force: true });
  }
  const remaining = layers.filter((layer) => !outdated.some((path) => isAtOrInside(seenAt(path), layer.path)));
  const layered = outdated.map(seenAt).filter((path) => remaining.some((layer) => isInside(layer.path, path)));
  return {
    command: layered.length > 0 ? removal(layered) + command : command,
    view: mounted ? { ...mounted, layers: remaining } : view,
    oldBuilds: [...found.keys()].filter((path) => !/\.(tsbuildinfo|pyc|dist-info)$/.test(path)),
  };
}
