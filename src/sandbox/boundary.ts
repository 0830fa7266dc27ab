// What one call may write and must not see, as plain data. Nothing here knows how a system enforces it.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { SandboxNeeds, StateFolder } from '../core/agent';
import { usageError } from '../core/errors';
import { isAtOrInside, listFolder, realPathIfThere } from '../files/folders';
import { stateDir } from '../files/paths';
import { listGitConfig } from '../git/sync';
import type { Launch } from '../process/spawn';
import { mainCheckout } from '../secrets/places';
import { credentialStores } from '../secrets/stores';
import type { SignInCopy } from './clean-up';
import { gitFormatOf } from './git-format';
import { PROGRAM_DATA, realHome, secretsToHide } from './hidden-secrets';
import { findProtection, SHARED_FOLDERS, type Workspace } from './protected-paths';
import { SYSTEM_FOLDERS, toolFolders } from './tools';
import type { View } from './view';

export interface Confinement extends Workspace {
  /** Whether the working directory is writable, less the protected paths. */
  writes: boolean;
  /** The user's globs. */
  hide: string[];
  /** The projects whose secrets are hidden, and which can be read wherever they lie, beside the working directory's. */
  projects: string[];
  needs: SandboxNeeds;
  /** The top of the private copy that the working directory is in. */
  copy?: string;
  /** For a working directory that is a throwaway copy. Nothing in it is protected, and its own secret files show. */
  view?: View;
  /** It reaches no network and no server of this machine, only its own. */
  offline?: boolean;
}

/** Everything else on the machine can be read and not written. */
export interface Boundary {
  cwd: string;
  writesCwd: boolean;
  /** Readable even in a temporary folder. */
  projects: string[];
  /** In the working directory. They cannot be changed, nor made where they do not exist. */
  protected: string[];
  /** Real paths. A file shows `text`, or nothing. */
  hidden: { path: string; text: string | null }[];
  /** What `--hide` names. Moving a folder above it would take it out of the rule's reach. */
  unmovable: string[];
  /** Real paths of settings that the agent must find empty. */
  blanked: string[];
  /** The agent's own folders, and what cannot be changed inside them. */
  writable: string[];
  frozen: string[];
  state?: StateFolder;
  view?: View;
  offline?: boolean;
  warnings: string[];
}

/** How one system enforces a boundary. */
export interface Backend {
  signIn: SignInCopy[];
  env: Record<string, string>;
  /** `fragile` are the paths whose replacement from outside would uncover something hidden. */
  argumentsFor(
    launch: Launch,
    outerEnv: NodeJS.ProcessEnv,
  ): { args: string[]; cwd: string; fragile: string[]; env?: Record<string, string> };
}

function otherAgentsFolders({ env, cwd, needs, footprints }: Confinement): string[] {
  const own = [needs.state?.path, ...(needs.writable ?? [])];
  // An agent whose folder was moved may have left an older one behind.
  return Object.values(footprints)
    .map(({ stateFolders }) => [...stateFolders(env, cwd), ...stateFolders({ HOME: env.HOME }, cwd)])
    .filter((folders) => !folders.some((folder) => own.includes(folder)))
    .flat();
}

/** The record of a copy's changes is a git folder beside it, which holds hidden files too. */
const gitFoldersBeside = (copy: string): string[] =>
  listFolder(dirname(copy))
    .map(({ name }) => join(dirname(copy), name))
    .filter((path) => path !== copy && existsSync(join(path, 'HEAD')));

/** The agent itself runs inside, so programs' own folders stay, less the credential stores. */
function neededToRun({ env }: Confinement): string[] {
  const home = realHome(env);
  const ofPrograms = listFolder(home).filter(({ name }) => PROGRAM_DATA.test(name));
  return [
    ...SYSTEM_FOLDERS,
    '/dev',
    '/proc',
    ...toolFolders(env, []),
    ...ofPrograms.map(({ name }) => join(home, name)),
  ];
}

function blanked(path: string, cwd: string): string[] {
  const real = realPathIfThere(path);
  if (real && isAtOrInside(real, cwd))
    throw usageError(
      `${path} configures the agent, and cannot be hidden: the working directory is in it.`,
      'Work in another directory, or remove it if it is a link.',
    );
  return real ? [real] : [];
}

export async function describeBoundary(confinement: Confinement): Promise<Boundary> {
  const { cwd, needs, writes, hide, view, copy = view?.copy } = confinement;
  const projects = [...new Set([cwd, ...confinement.projects])];
  const checkouts = [...new Set([...projects, ...projects.flatMap((project) => mainCheckout(project) ?? [])])];
  const named = hide.length > 0 ? new (await import('../secrets/hide-rule')).HideRule(hide, checkouts).existing() : [];
  // A check may need the secret files of its own copy, such as a test's key.
  const searched = checkouts.filter((folder) => !view || folder !== cwd);
  const found = secretsToHide(searched, confinement, () => neededToRun(confinement));
  const stores = credentialStores(confinement, needs);
  // The agent's own sign-in may lie in the project, as a service account's file often does.
  const signIn = [
    ...(needs.clouds?.length ? credentialStores(confinement, {}).filter((path) => !stores.includes(path)) : []),
    ...(needs.state ? [needs.state.path] : []),
  ];
  const secrets = [
    ...stores,
    ...otherAgentsFolders(confinement),
    stateDir(),
    ...found.paths.filter((path) => !signIn.some((own) => isAtOrInside(own, path))),
    ...named,
    ...(copy ? gitFoldersBeside(copy) : []),
    ...(needs.hidden ?? []),
  ].flatMap((path) => realPathIfThere(path) ?? []);
  const protection =
    writes && !view ? findProtection(confinement, listGitConfig(confinement).get('core.hookspath')) : undefined;
  return {
    cwd,
    writesCwd: writes,
    projects,
    protected: protection ? [...new Set([...protection.paths, ...SHARED_FOLDERS.map((name) => join(cwd, name))])] : [],
    hidden: [...new Set(secrets)].map((path) => ({ path, text: gitFormatOf(path, confinement) })),
    unmovable: protection ? named : [],
    blanked: (needs.blanked ?? []).flatMap((path) => blanked(path, cwd)),
    writable: needs.writable ?? [],
    frozen: needs.frozen ?? [],
    state: needs.state,
    view,
    offline: confinement.offline,
    warnings: [...(protection?.warnings ?? []), ...found.warnings],
  };
}
