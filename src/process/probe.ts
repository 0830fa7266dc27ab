import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { parse } from 'node:path';
import { capture } from './capture';
import { type EnvChanges, environmentWith } from './environment';

/** A file to start, and the variables that it needs. */
export interface Executable {
  file: string;
  env?: EnvChanges;
}

export interface Probed {
  /** Null if the program was ended by a signal or a time limit. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

/** Asks an executable something that calls no model. */
export type Probe = (args: string[]) => Promise<Probed>;

const TIMEOUT_MS = 20_000;
const MAX_BYTES = 4 * 2 ** 20;

/** Never the working directory, whose settings could name a program to run. */
export const neutralFolder = (): string => (existsSync(homedir()) ? homedir() : parse(process.execPath).root);

export const createProbe =
  ({ file, env }: Executable, signal: AbortSignal | undefined, limitMs = TIMEOUT_MS): Probe =>
  async (args) => {
    const cwd = neutralFolder();
    const timeoutMs = Math.min(limitMs, TIMEOUT_MS);
    const { exitCode, stdout, stderr } = await capture(file, args, {
      cwd,
      env: environmentWith(cwd, env),
      signal,
      timeoutMs,
      privateTemp: true,
      maxBytes: MAX_BYTES,
    });
    return { exitCode, stdout: stdout.toString(), stderr };
  };
