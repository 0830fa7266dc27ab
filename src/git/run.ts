// Starts git with any arguments. Only this folder may import it: the others use the named operations.
import { resolve } from 'node:path';
import { Refusal, usageError } from '../core/errors';
import { oneLine } from '../core/text';
import { type Capture, capture } from '../process/capture';
import { type EnvChanges, normalEnv } from '../process/environment';
import { inSharedScope } from '../process/shared-scope';
import { harmlessPrograms, NO_HOOKS, ownEnvironment, type Setting } from './policy';

/** Where git runs, and for whom. */
export interface Git {
  directory: string;
  /** Without one, nothing stops it but its time limit. */
  signal?: AbortSignal;
  /** The configuration keys of the filters to turn off. */
  filterKeys?: string[];
  env?: EnvChanges;
  /** The marker of the private copy that it works in. */
  within?: string;
}

interface RunOptions {
  input?: string | Buffer;
  maxBytes?: number;
}

const TIMEOUT_MS = 120_000;
const SETTINGS: Setting[] = [NO_HOOKS, ['core.quotePath', 'true'], ['diff.suppressBlankEmpty', 'false']];

/** A hook in a linked worktree gets `GIT_DIR` alone, which would make any sub-folder the top of the repository. */
function repositoryVariables({ GIT_DIR, GIT_WORK_TREE }: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  if (!GIT_WORK_TREE) return { GIT_DIR: undefined };
  return { GIT_DIR: GIT_DIR && resolve(GIT_DIR), GIT_WORK_TREE: resolve(GIT_WORK_TREE) };
}

export const missingObjects = (): Refusal =>
  usageError(
    'This clone lacks some files of the change. It is a partial clone, or damaged.',
    'Run `git diff` on the change once, which fetches them, or clone without --filter.',
  );

export function gitFailure({ exitCode, stderr }: Capture): Refusal {
  if (/promisor|lazy fetch/.test(stderr)) return missingObjects();
  const cause = /^fatal: (.*)/m.exec(stderr)?.[1] ?? stderr;
  if (/dubious ownership/.test(cause)) {
    return usageError(
      `git refuses a repository that another user owns: ${oneLine(cause, 300)}`,
      'If you trust it, run `git config --global --add safe.directory PATH` with that path.',
    );
  }
  const hint = exitCode === null ? 'Check that git is installed and works here' : 'Check that `git status` works here';
  return usageError(`git failed: ${oneLine(cause, 300)}`, `${hint}.`);
}

/** For git's plumbing, which unlike `git diff` ignores display settings and never refreshes the index. */
export async function tryGit(git: Git, args: string[], options: RunOptions = {}): Promise<Capture> {
  const { directory, signal, filterKeys = [], env, within } = git;
  const settings = [...SETTINGS, ...harmlessPrograms(filterKeys)];
  const run = (marker?: string): Promise<Capture> =>
    capture('git', ['--no-pager', '--literal-pathspecs', ...args], {
      ...options,
      cwd: directory,
      env: { ...ownEnvironment(normalEnv(), settings), ...repositoryVariables(process.env), ...env },
      signal,
      within: marker,
      timeoutMs: TIMEOUT_MS,
    });
  const result = await (within ? run(within) : inSharedScope(run));
  if (signal?.aborted) throw new Refusal('cancelled', 'The run was stopped.', 'Run it again.');
  return result;
}

export async function gitOutput(git: Git, args: string[], options?: RunOptions): Promise<Buffer> {
  const result = await tryGit(git, args, options);
  if (result.exitCode !== 0 || result.overflowed) throw gitFailure(result);
  return result.stdout;
}

/** For commands given `-z`. */
export const gitFields = async (git: Git, args: string[], options?: RunOptions): Promise<string[]> =>
  (await gitOutput(git, args, options)).toString().split('\0').slice(0, -1);

/** For questions that git may answer with no. */
export async function gitLine(git: Git, args: string[]): Promise<string | null> {
  const { exitCode, stdout } = await tryGit(git, args);
  return (exitCode === 0 && stdout.toString().replace(/\n$/, '')) || null;
}
