// Without overlays, a layer is a copy. The checks of a run share it, and each finds it as the user left it.
import { constants, copyFileSync, lstatSync, mkdirSync, readlinkSync, symlinkSync, utimesSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { listFolder, realPathIfThere } from '../../files/folders';
import { Scope } from '../../process/scope';
import type { Layer } from '../../sandbox/mounts';
import { canLayer } from '../../sandbox/view';
import { SecretFiles } from '../../secrets/files';
import { credentialStores } from '../../secrets/stores';
import { copyFolder, layOver, Mirror } from './mirror';

/** For each cache. A folder that is not copied costs a mount. */
const CACHE_ROOM = { entries: 1500, bytes: 32 * 2 ** 20, mounts: 100 };

function newFolder(scope: Scope): string {
  const folder = dirname(scope.write(`${crypto.randomUUID()}/.keep`, ''));
  return join(realPathIfThere(folder) ?? folder, 'files');
}

/** No second copy of them may lie where a seat's commands could read it. */
export function secretsOf(origin: string, hide: string[] = []): Set<string> {
  const files = new SecretFiles(hide, [origin]);
  const stores = credentialStores({ cwd: origin, env: process.env }, {});
  return new Set([...files.existing().paths, ...files.withSecretNames(), ...stores]);
}

export class StandIns {
  private readonly scope = new Scope();
  private readonly mirrors = new Map<string, Mirror>();

  /** Gives a stand-in to each layer that needs one. The last check that had them must have ended. */
  async provide(layers: Layer[], secrets: () => Set<string>, signal: AbortSignal): Promise<Layer[]> {
    const provided: Layer[] = [];
    for (const layer of layers) {
      const [source = layer.path, ...upper] = layer.sources;
      const standIn = canLayer(source, this.scope) ? undefined : await this.fresh(source, secrets, signal);
      if (standIn) for (const folder of upper) layOver(folder, standIn);
      provided.push({ ...layer, standIn });
    }
    return provided;
  }

  close(): void {
    this.scope.close();
  }

  private async fresh(source: string, secrets: () => Set<string>, signal: AbortSignal): Promise<string> {
    const known = this.mirrors.get(source);
    await known?.reset(signal);
    if (known) return known.path;
    const [path, without] = [newFolder(this.scope), secrets()];
    await copyFolder(source, path, without, signal);
    this.mirrors.set(source, new Mirror(source, path, without));
    return path;
  }
}

/** A cache may hold many gigabytes. Its upper levels, where tools lock and add, are copied, and the rest can be read. */
export function cacheStandIn(path: string, scope: Scope): Layer {
  const secrets = new Set(credentialStores({ cwd: path, env: process.env }, {}));
  const standIn = newFolder(scope);
  const placeOf = (source: string): string => join(standIn, relative(path, source));
  const readOnly: string[] = [];
  const queue = [path];
  let { entries, bytes } = CACHE_ROOM;
  mkdirSync(standIn);
  for (const [index, folder] of queue.entries()) {
    const listed = listFolder(folder).filter(({ name }) => !secrets.has(join(folder, name)));
    const folders = listed.filter((entry) => entry.isDirectory()).length;
    const mounts = readOnly.length + queue.length - index + folders;
    if (index > 0 && (listed.length > entries || (folders > 0 && mounts > CACHE_ROOM.mounts))) {
      readOnly.push(folder);
      continue;
    }
    entries -= listed.length;
    for (const entry of listed) {
      const source = join(folder, entry.name);
      try {
        if (entry.isSymbolicLink()) symlinkSync(readlinkSync(source), placeOf(source));
        else if (entry.isDirectory()) {
          mkdirSync(placeOf(source));
          queue.push(source);
        } else if (entry.isFile()) {
          const { size, atime, mtime } = lstatSync(source);
          if (size > bytes) readOnly.push(source);
          else {
            bytes -= size;
            copyFileSync(source, placeOf(source), constants.COPYFILE_FICLONE);
            utimesSync(placeOf(source), atime, mtime);
          }
        }
      } catch {
        // A cache changes under us, and its tool does without an entry.
      }
    }
  }
  return { path, sources: [path], standIn, readOnly };
}
