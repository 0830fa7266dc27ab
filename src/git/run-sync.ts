import { spawnSync } from 'node:child_process';
import type { Place } from '../core/agent';
import { findExecutable } from '../process/which';
import { behindShim } from '../process/windows-shim';

const TIMEOUT_MS = 10_000;

/** Runs git exactly as the owner of `env` would, with no precaution. Throws if it cannot be run. */
export function runGitAsUser(
  args: string[],
  { cwd, env }: Place,
  input?: string,
): { exitCode: number | null; stdout: string; stderr: string } {
  const git = findExecutable('git', env);
  if (!git) throw new Error('git is not on PATH');
  const [program, ...leading] = behindShim(git, env);
  const { status, stdout, stderr, error } = spawnSync(program, [...leading, ...args], {
    cwd,
    env,
    encoding: 'utf8',
    input,
    timeout: TIMEOUT_MS,
  });
  if (error) throw error;
  return { exitCode: status, stdout, stderr };
}
