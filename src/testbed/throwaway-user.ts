import { chatWire } from './chat-wire';

// A user who exists for one check: an own home, a git repository, and a scripted model in place of an account.

import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { runGitAsUser } from '../git/run-sync';
import type { Launcher } from '../process/spawn';
import { launcher } from '../process/spawn';
import { createPrograms, type Finished, OWNER_VARIABLE, type Programs, type StartOptions } from './programs';
import { type Files, put } from './put';
import type { Script, Wire } from './script';
import { type ScriptedModel, startScriptedModel } from './scripted-model';

export interface ThrowawayUser extends Programs {
  root: string;
  home: string;
  repo: string;
  /** First on PATH, and empty. */
  bin: string;
  tmp: string;
  env: NodeJS.ProcessEnv;
  model: ScriptedModel;
  /** The folders of a project that configure the vendors. */
  agentFolders: string[];
  put: typeof put;
  git(...args: string[]): string;
  run(command: string, args: string[], options?: StartOptions): Promise<Finished>;
  /** Whether the repository has this file. */
  has(name: string): boolean;
  close(): void;
}

/** What points an executable at the scripted model, with its telemetry off. */
export interface Account {
  env: NodeJS.ProcessEnv;
  /** Relative to the home folder. */
  files: Files;
}

export interface ScriptedVendor {
  wire: Wire;
  /** The folder of a project that configures it. */
  projectFolder: string;
  account(modelUrl: string): Account;
}

export interface Surroundings {
  /** By name. */
  vendors: Record<string, ScriptedVendor>;
  /** Where programs are found. It is given the user's folder, in case it has to put something there. */
  path(root: string): string;
  env?: NodeJS.ProcessEnv;
  /** The folder to live in. */
  parent?: string;
}

export async function createThrowawayUser(script: Script, surroundings: Surroundings): Promise<ThrowawayUser> {
  const wires = Object.entries(surroundings.vendors).map(([name, { wire }]) => [name, wire] as const);
  const model = await startScriptedModel(script, { ...Object.fromEntries(wires), chat: chatWire });
  let root: string | undefined;
  try {
    root = realpathSync(mkdtempSync(join(surroundings.parent ?? tmpdir(), 'cli-agents-user-')));
    return settleIn(root, model, surroundings, await launcher());
  } catch (error) {
    model.close();
    if (root) rmSync(root, { recursive: true, force: true });
    throw error;
  }
}

function settleIn(root: string, model: ScriptedModel, surroundings: Surroundings, launch: Launcher): ThrowawayUser {
  const folder = (name: string): string => {
    mkdirSync(join(root, name));
    return join(root, name);
  };
  const [home, repo, bin, tmp] = [folder('home'), folder('repo'), folder('bin'), folder('tmp')];
  const accounts = Object.values(surroundings.vendors).map(({ account }) => account(model.url));
  const env = {
    ...surroundings.env,
    ...Object.fromEntries(accounts.flatMap((account) => Object.entries(account.env))),
    [OWNER_VARIABLE]: root,
    HOME: home,
    PATH: bin + delimiter + surroundings.path(root),
    LANG: 'C.UTF-8',
    TMPDIR: tmp,
    GIT_CONFIG_NOSYSTEM: '1',
    ...(process.platform === 'win32' && { USERPROFILE: home, APPDATA: home, LOCALAPPDATA: home, TEMP: tmp, TMP: tmp }),
  };
  const git = (...args: string[]): string => {
    const { exitCode, stdout, stderr } = runGitAsUser(args, { cwd: repo, env });
    if (exitCode !== 0) throw new Error(`git ${args.join(' ')} failed: ${stderr}`);
    return stdout;
  };
  const { start, survivors, killAll } = createPrograms(env, repo, launch);

  for (const { files } of accounts) put(home, files);
  put(home, {
    '.gitconfig': '[user]\nname = Throwaway\nemail = throwaway@example.com\n[maintenance]\nauto = false\n',
  });
  put(repo, { 'README.md': '# sample\n', 'src/sum.js': 'export const sum = (a, b) => a + b;\n' });
  git('init', '-qb', 'main');
  git('add', '.');
  git('commit', '-qm', 'start');

  return {
    root,
    home,
    repo,
    bin,
    tmp,
    env,
    model,
    put,
    git,
    start,
    survivors,
    killAll,
    agentFolders: Object.values(surroundings.vendors).map(({ projectFolder }) => projectFolder),
    run: (command, args, options) => start(command, args, options).done,
    has: (name) => existsSync(join(repo, name)),
    close() {
      killAll();
      model.close();
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
