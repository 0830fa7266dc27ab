import { spawn } from 'node:child_process';
import { Refusal } from '../core/errors';
import { oneLine } from '../core/text';
import { stateDir } from '../files/paths';
import { selfCommand, WORKER_COMMAND } from '../process/self';

/** Hands a saved run to a worker, and returns once the worker owns it. */
export async function startWorker(id: string): Promise<void> {
  const command = [...selfCommand(), WORKER_COMMAND, id, String(process.pid)];
  // The shell exits at once, so that the worker is no descendant of a caller that may be killed with all its tree.
  const [file = '', ...args] = process.platform === 'win32' ? command : ['/bin/sh', '-c', '"$@" &', 'sh', ...command];
  const env = { ...process.env, CLI_AGENTS_STATE_DIR: stateDir() };
  const child = spawn(file, args, { env, detached: true, windowsHide: true, stdio: ['ignore', 'pipe', 'pipe'] });
  let complaint = '';
  child.stderr.on('data', (chunk: Buffer) => {
    complaint += chunk;
  });
  const started = await new Promise<boolean>((settle) => {
    child.stdout.once('data', () => settle(true));
    child.once('close', () => settle(false));
    child.once('error', () => settle(false));
  });
  child.stdout.destroy();
  child.stderr.destroy();
  child.unref();
  if (started) return;

  throw new Refusal(
    'internal',
    `The background worker did not start. ${oneLine(complaint, 300)}`,
    'If the disk is full, free some space. Otherwise run it without --detach.',
  );
}
