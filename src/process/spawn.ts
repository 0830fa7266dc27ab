import { type ChildProcess, spawn } from 'node:child_process';

export interface Launch {
  file: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** Starts a program in a session of its own. execa is loaded only for Windows, whose `.cmd` shims need its quoting. */
export async function launcher(): Promise<(launch: Launch, stdout: 'pipe' | number) => ChildProcess> {
  if (process.platform !== 'win32') {
    return ({ file, args, cwd, env }, stdout) =>
      spawn(file, args, { cwd, env, detached: true, stdio: ['pipe', stdout, 'pipe'] });
  }
  const { execa } = await import('execa');
  return ({ file, args, cwd, env }) =>
    execa(file, args, { cwd, env, extendEnv: false, buffer: false, reject: false, cleanup: false }) as ChildProcess;
}
