// Where build tools keep what they have downloaded and compiled.
import { statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { homeFolder, realPathIfThere } from '../files/folders';
import type { EnvChanges } from '../process/environment';
import type { Scope } from '../process/scope';
import { canLayer, hasMounts } from './view';

/** `usual` and `onMac` are below the home folder. A tool can work from a `readable` one without writing to it. */
const CACHES: { variable: string; usual?: string; onMac?: string; readable?: boolean }[] = [
  { variable: 'XDG_CACHE_HOME', usual: '.cache' },
  { variable: 'npm_config_cache', usual: '.npm' },
  { variable: 'NPM_CONFIG_CACHE' },
  { variable: 'UV_CACHE_DIR' },
  { variable: 'PIP_CACHE_DIR', onMac: 'Library/Caches/pip' },
  { variable: 'YARN_CACHE_FOLDER', onMac: 'Library/Caches/Yarn' },
  { variable: 'GOCACHE', onMac: 'Library/Caches/go-build' },
  { variable: 'GOPATH', usual: 'go', readable: true },
  { variable: 'GOMODCACHE', readable: true },
  { variable: 'CARGO_HOME', usual: '.cargo', readable: true },
  { variable: 'CARGO_TARGET_DIR' },
  { variable: 'GRADLE_USER_HOME', usual: '.gradle' },
];
/** They lie in `~/.cache`, of which only the upper levels can be written without overlays. */
const WRITTEN_THROUGHOUT = ['GOCACHE', 'UV_CACHE_DIR', 'PIP_CACHE_DIR', 'YARN_CACHE_FOLDER', 'CCACHE_DIR'];
/** The sandbox has a `/tmp` of its own. */
const EMPTY = '/tmp/cli-agents-cache';
const FIXED = ['.m2', '.yarn/berry', '.bun/install/cache', '.local/share/pnpm', '.local/share/uv'];

/** A script called `go` is no cache, and nothing can be laid over it. */
function realFolder(path: string): string | undefined {
  const real = realPathIfThere(path);
  return real && statSync(real).isDirectory() ? real : undefined;
}

/** The user's caches that can be layered, and variables that give an empty one in place of each other. */
export function writableCaches(
  env: NodeJS.ProcessEnv,
  scope: Scope,
  empty = EMPTY,
): { folders: string[]; env: EnvChanges } {
  const home = homeFolder(env);
  const folders = FIXED.flatMap((path) => realFolder(join(home, path)) ?? []);
  const changes: EnvChanges = {};
  for (const { variable, onMac, usual = hasMounts() ? undefined : onMac, readable } of CACHES) {
    const path = env[variable]?.split(':')[0] || (usual && join(home, usual));
    if (!path || !isAbsolute(path)) continue;
    const real = realFolder(path);
    if (real && canLayer(real, scope)) folders.push(real);
    else if (real && hasMounts() && (readable || variable === 'XDG_CACHE_HOME')) {
      folders.push(real);
      if (!readable) for (const name of WRITTEN_THROUGHOUT) changes[name] = join(empty, name);
    } else if (!(real && readable)) changes[variable] = join(empty, variable);
  }
  return { folders, env: changes };
}
