import { existsSync, lstatSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { SandboxNeeds } from '../core/agent';
import { errorMessage, Refusal, usageError } from '../core/errors';
import { isAtOrInside, realPathIfThere, repositoryTop } from '../files/folders';
import { stateDir } from '../files/paths';
import { listGitConfig } from '../git/sync';
import type { Scope } from '../process/scope';
import type { Launch } from '../process/spawn';
import type { SignInCopy } from './aftermath';
import { noteAftermath, settleAftermath, syncSignIn } from './aftermath';
import { isolation, requireSandbox } from './availability';
import { credentialStores, withoutForeignTokens } from './credentials';
import { gitFormatOf } from './git-format';
import { filesMatching, ignoredEnvFiles } from './hidden-files';
import { Mounts } from './mounts';
import type { Workspace } from './protected-paths';
import { findProtection } from './protected-paths';
import { coverSharedFolders } from './shared-folders';
import { shadowStateFolder } from './state-folder';
import { mountView, type View } from './view';

export interface Confinement extends Workspace {
  /** Whether the working directory is writable, less the protected paths. */
  writes: boolean;
  /** The user's globs. */
  hide: string[];
  /** The projects whose secrets are hidden, and which can be read wherever they lie, beside the working directory's. */
  projects: string[];
  needs: SandboxNeeds;
  /** For a working directory that is a throwaway copy. Nothing in it is protected, and its own `.env` files show. */
  view?: View;
}

export interface Sandbox {
  /** The same program, started inside. */
  wrap(launch: Launch): Launch;
  warnings: string[];
  /** Comes before the scope is closed. Returns further warnings. */
  close(): string[];
}

const SYNC_MS = 100;
/** Beside the agents' own. What is planted under these names runs later, outside. */
const RESERVED_NAMES = ['.git', '.githooks', '.husky', '.agents'];

function ownFolders({ state, writable = [] }: SandboxNeeds): string[] {
  return state ? [state.path, ...writable] : writable;
}

async function secrets(confinement: Confinement, projects: string[]): Promise<string[]> {
  const { env, cwd, needs, hide, footprints } = confinement;
  // An agent whose folder was moved may have left an older one behind.
  const agents = Object.values(footprints).map(({ stateFolders }) => [
    ...stateFolders(env, cwd),
    ...stateFolders({ HOME: env.HOME }, cwd),
  ]);
  const others = agents.filter((folders) => !folders.some((folder) => ownFolders(needs).includes(folder))).flat();
  const places = projects.map((project) => ({ cwd: project, env }));
  const matching = await Promise.all(places.map((place) => filesMatching(hide, place)));
  return [
    ...credentialStores(confinement, needs),
    ...others,
    stateDir(),
    ...places.filter((place) => !(confinement.view && place.cwd === cwd)).flatMap(ignoredEnvFiles),
    ...matching.flat(),
    ...(needs.hidden ?? []),
  ];
}

function protection(confinement: Confinement): { paths: string[]; placeholders: string[]; warnings: string[] } {
  const { paths, warnings } = findProtection(confinement, listGitConfig(confinement).get('core.hookspath'));
  const all = [...new Set([...paths, ...RESERVED_NAMES.map((name) => join(confinement.cwd, name))])];
  return { paths: all, placeholders: all.filter((path) => !lstatSync(path, { throwIfNoEntry: false })), warnings };
}

function prepareOutside({ writable = [], seeds = {} }: SandboxNeeds): void {
  for (const path of writable) if (!existsSync(path)) mkdirSync(path, { recursive: true, mode: 0o700 });
  for (const [path, text] of Object.entries(seeds).filter(([seed]) => !existsSync(seed))) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, text);
  }
}

function blank(path: string, cwd: string, mounts: Mounts): void {
  const real = realPathIfThere(path);
  if (!real) return;
  if (isAtOrInside(real, cwd))
    throw usageError(
      `${path} configures the agent, and cannot be hidden: the working directory is in it.`,
      'Work in another directory, or remove it if it is a link.',
    );
  mounts.add(statSync(real).isDirectory() ? 'private' : 'hidden', real);
}

const pathsNamedBy = ({ file, args, env }: Launch): string[] =>
  [file, ...args, ...Object.values(env).flatMap((value) => value?.split(':') ?? [])].filter(
    (word) => word.startsWith('/') && word.length < 4096,
  );

async function build(confinement: Confinement, scope: Scope): Promise<Sandbox> {
  const { cwd, needs, writes, view } = confinement;
  const bwrap = requireSandbox();
  const mounts = new Mounts(scope.write('sandbox/empty', ''));
  const temp = dirname(scope.write('tmp/.keep', ''));
  const projects = [...new Set([cwd, ...confinement.projects])];
  prepareOutside(needs);
  for (const project of projects) mounts.add('read', repositoryTop(project) ?? project);
  if (view) mountView(view, mounts, scope);
  const { paths, placeholders, warnings } =
    writes && !view ? protection(confinement) : { paths: [], placeholders: [], warnings: [] };
  noteAftermath(scope, { signIn: [], placeholders });
  for (const path of placeholders) mkdirSync(path);
  for (const path of paths) mounts.add('read', path);
  for (const [index, path] of (await secrets(confinement, projects)).entries()) {
    const real = realPathIfThere(path);
    const format = real && gitFormatOf(real, confinement);
    if (format) mounts.set(real, { kind: 'read', source: scope.write(`sandbox/git-format-${index}`, format) });
    else mounts.add('hidden', path);
  }
  if (view) mounts.hideAlike(view.copy, view.checkout);
  for (const path of needs.blanked ?? []) blank(path, cwd, mounts);
  for (const path of needs.writable ?? []) mounts.add('write', path);
  for (const path of needs.frozen ?? []) mounts.add('read', path);
  const signIn = needs.state ? shadowStateFolder(needs.state, mounts, scope) : [];
  noteAftermath(scope, { signIn, placeholders });
  const syncing = signIn.length > 0 ? setInterval(() => keepInStep(signIn), SYNC_MS).unref() : undefined;
  return {
    warnings,
    wrap(launch) {
      const env = { ...withoutForeignTokens(launch.env, needs), ...needs.env, TMPDIR: temp };
      const named = pathsNamedBy({ ...launch, env });
      // A virtual environment's Python is a link to one that lies elsewhere.
      const interpreters = view ? [...named, join(view.checkout, '.venv/bin')].map((path) => join(path, 'python')) : [];
      coverSharedFolders(mounts, launch.env, [...named, ...interpreters, ...projects]);
      mounts.add(writes ? 'write' : 'read', cwd);
      mounts.add('write', temp);
      return {
        file: bwrap,
        args: [...isolation(), ...mounts.toArguments(), '--chdir', launch.cwd, '--', launch.file, ...launch.args],
        cwd: view ? '/' : launch.cwd,
        env,
      };
    },
    close() {
      clearInterval(syncing);
      return settleAftermath(scope.scratchDir);
    },
  };
}

function keepInStep(copies: SignInCopy[]): void {
  try {
    copies.forEach(syncSignIn);
  } catch {
    // It is tried again, and reported, at the end.
  }
}

/** Throws a usage error if it cannot be set up. Nothing ever runs with less. */
export async function openSandbox(confinement: Confinement, scope: Scope): Promise<Sandbox> {
  try {
    return await build(confinement, scope);
  } catch (error) {
    settleAftermath(scope.scratchDir);
    if (error instanceof Refusal) throw error;
    throw usageError(
      `The sandbox cannot be set up: ${errorMessage(error)}`,
      "Make the agent's own folder and the temporary folder writable.",
    );
  }
}
