import { basename, join, resolve } from 'node:path';
import type { Footprint, Place } from '../core/agent';
import { withCommas } from '../core/text';
import { homeFolder, isAtOrInside, isInside, realPathIfThere, repositoryTop, walkTree } from '../files/folders';
import { cacheDir, stateDir } from '../files/paths';

/** What is written here runs later, with the user's full rights. Each agent's footprint adds its own names. */
export const SHARED_FOLDERS = ['.git', '.githooks', '.husky', '.agents'];
const SHARED_NAMES = [...SHARED_FOLDERS, '.gitconfig'];
const MAX_FOLDERS = 20_000;

export interface Workspace extends Place {
  footprints: Record<string, Footprint>;
  /** Folders beside it that may only be read. */
  addDirs?: string[];
}

export const protectedNames = (footprints: Workspace['footprints']): string[] => [
  ...SHARED_NAMES,
  ...Object.values(footprints).flatMap((footprint) => footprint.protectedNames),
];

/** For a path as git writes it. Some file systems ignore letter case. */
export const hasProtectedName = (path: string, names: string[]): boolean =>
  path
    .toLowerCase()
    .split('/')
    .some((name) => names.includes(name));

/** What `workspace-write` must leave alone in the working directory. */
export interface Protection {
  /** Protected wherever they lie and however they are reached. */
  names: string[];
  /** Real paths. */
  paths: string[];
  /** Those of the paths that no name covers. */
  unnamedPaths: string[];
  /** Symbolic links that lead into them, or to something that does not exist yet. */
  links: string[];
  warnings: string[];
}

export const NO_PROTECTION: Protection = { names: [], paths: [], unnamedPaths: [], links: [], warnings: [] };

function search(cwd: string, names: string[]): { named: string[]; links: string[]; complete: boolean } {
  const [named, links]: [string[], string[]] = [[], []];
  let folders = 1;
  const enters = (name: string): boolean =>
    !names.includes(name) && name !== 'node_modules' && ++folders <= MAX_FOLDERS;
  for (const { path, entry } of walkTree(cwd, ({ entry }) => enters(entry.name))) {
    if (names.includes(entry.name)) named.push(join(cwd, path));
    else if (entry.isSymbolicLink()) links.push(join(cwd, path));
  }
  return { named, links, complete: folders <= MAX_FOLDERS };
}

function configuredPaths({ cwd, env, footprints }: Workspace, hooksPath: string | undefined): string[] {
  const ownConfiguration = join(env.XDG_CONFIG_HOME || join(homeFolder(env), '.config'), 'cli-agents');
  const top = repositoryTop(cwd) ?? cwd;
  const hooks =
    hooksPath &&
    resolve(
      top,
      hooksPath.replace(/^~(?=\/)/, () => homeFolder(env)),
    );
  const stateFolders = Object.values(footprints).flatMap((footprint) => footprint.stateFolders(env, cwd));
  return [...stateFolders, env.CLI_AGENTS_CONFIG, ownConfiguration, cacheDir(), stateDir(), hooks].flatMap((path) =>
    path ? resolve(cwd, path) : [],
  );
}

export function findProtection(request: Workspace, hooksPath: string | undefined): Protection {
  const { cwd, addDirs = [] } = request;
  const footprints = Object.values(request.footprints);
  const names = protectedNames(request.footprints);
  const isNamed = (path: string): boolean => names.includes(basename(path));
  const { named, links, complete } = search(cwd, names);
  const existing = [...named, ...configuredPaths(request, hooksPath)].flatMap((path) => realPathIfThere(path) ?? []);
  const missing = footprints
    .flatMap(({ reservedNames }) => reservedNames)
    .map((name) => join(cwd, name))
    .filter((path) => !named.includes(path));
  const paths = [...new Set([...existing, ...missing])].filter((path) => isInside(cwd, path));
  const leadsIn = (target: string | undefined): boolean =>
    target === undefined ||
    addDirs.some((folder) => isAtOrInside(folder, target) || isInside(target, folder)) ||
    paths.some((path) => isAtOrInside(path, target) || (isInside(target, path) && !isNamed(path)));
  return {
    names,
    paths,
    unnamedPaths: paths.filter((path) => !isNamed(path)),
    links: links.filter((link) => leadsIn(realPathIfThere(link))),
    warnings: complete
      ? []
      : [
          `Only the first ${withCommas(MAX_FOLDERS)} folders of ${cwd} were searched for hooks and agents' settings to protect.`,
        ],
  };
}
