// What Codex's tools may read: a list of what is open, since it cannot open a project inside a folder that is denied.
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isAtOrInside, isInside, listFolder, realPathIfThere, repositoryTop } from '../../files/folders';
import { stateDir } from '../../files/paths';
import { gitFolderOf } from '../../sandbox/git-stand-in';
import { allBut, outermost, realHome, secretsToHide } from '../../sandbox/hidden-secrets';
import { SYSTEM_FOLDERS, toolFolders } from '../../sandbox/tools';
import { credentialStores } from '../../secrets/stores';
import type { PlanRequest } from '../../transports/process/program';
import { readText } from '../guards/files';

export interface Reach {
  readable: string[];
  /** Each lies in something readable. */
  denied: string[];
  warnings: string[];
}

const real = (paths: string[]): string[] => paths.flatMap((path) => realPathIfThere(path) ?? []);

/** A linked worktree's and a submodule's lie outside it, and a clone may borrow another's objects. */
function gitFolders(top: string): string[] {
  if (!existsSync(join(top, '.git'))) return [];
  const own = gitFolderOf(top);
  const common = resolve(own, readText(join(own, 'commondir')).trim());
  const stores = new Set([join(common, 'objects')]);
  for (const store of stores)
    for (const line of readText(join(store, 'info/alternates')).split('\n'))
      if (basename(line) === 'objects') for (const path of real([resolve(store, line)])) stores.add(path);
  return real([...[own, common].filter((folder) => existsSync(join(folder, 'HEAD'))), ...[...stores].slice(1)]);
}

/** Beside a copy lie what its set-up installed, and a git folder that holds hidden files too. */
const besideCopy = (top: string): string[] =>
  listFolder(dirname(top))
    .map(({ name }) => join(dirname(top), name))
    .filter((path) => path !== top && !existsSync(join(path, 'HEAD')));

/** `own` are the call's temporary folders. */
export function findReach(request: PlanRequest, codexHome: string, own: string[]): Reach {
  const { cwd, env, addDirs = [], copy, footprints } = request;
  const home = realHome(env);
  // A copy's installed packages lead into the checkout.
  const folders = real([cwd, ...addDirs, ...(copy && !copy.sealed ? [copy.origin] : [])]);
  // A home folder that is a repository of dotfiles is not thereby the project.
  const projects = folders.map((folder) => {
    const top = addDirs.includes(folder) ? undefined : repositoryTop(folder);
    return top && !isAtOrInside(top, home) ? top : folder;
  });
  const git = projects.flatMap(gitFolders);
  const system = real(SYSTEM_FOLDERS);
  const needed = [...git, ...toolFolders(env, projects), ...(copy ? besideCopy(copy.top) : []), ...own];
  // Codex starts its own helpers from there.
  const kept = [...needed, ...projects, join(realPathIfThere(codexHome) ?? codexHome, 'tmp')];
  const readable = outermost([...system, ...projects, ...needed]);
  const secrets = secretsToHide(folders, request, () => [...kept, ...system, '/dev', '/proc']);
  const stores = real([
    ...credentialStores(request, {}),
    ...Object.values(footprints).flatMap(({ stateFolders }) => stateFolders(env, cwd)),
    stateDir(),
    ...(system.some((folder) => isInside(folder, home)) ? [home] : []),
  ]);
  const denied = [
    ...secrets.paths,
    ...stores.flatMap((store) => allBut(store, kept)),
    ...real([...git.map((folder) => join(folder, 'git-crypt')), ...(copy?.sealed?.hidden ?? [])]),
  ];
  return {
    readable,
    denied: outermost(denied.filter((path) => readable.some((folder) => isInside(folder, path)))),
    warnings: secrets.warnings,
  };
}
