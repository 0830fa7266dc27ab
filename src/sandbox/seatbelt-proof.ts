// Apple has deprecated sandbox-exec and does not document its profiles, so it has to show what it enforces.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { release, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileStamp, recall, writeMemo } from '../files/memo';
import { type Rule, seatbeltArguments } from './seatbelt-profile';

/** Never one from PATH, which a project can add to. */
export const SANDBOX_EXEC = '/usr/bin/sandbox-exec';

const SECRET = 'planted-secret';
const TRIAL =
  'echo x > open/made; echo x > made; echo x > open/kept/made; /bin/cat plain open/inner/secret; ' +
  '/bin/mv open/inner open/moved; echo finished';

function trialArguments(folder: string): string[] {
  const rules: Rule[] = [
    ['write', join(folder, 'open')],
    ['read', join(folder, 'open/kept')],
    ['rewrite', join(folder, 'sign-in')],
    ['hidden', join(folder, 'open/inner/secret')],
  ];
  return [...seatbeltArguments({ rules, sockets: [join(folder, 'open')], keychain: true }), '/bin/sh', '-c', TRIAL];
}

function tryOut(file: string, folder: string): string | undefined {
  for (const name of ['open/kept', 'open/inner']) mkdirSync(join(folder, name), { recursive: true });
  writeFileSync(join(folder, 'plain'), 'plain-text\n');
  writeFileSync(join(folder, 'open/inner/secret'), SECRET);
  const { status, stdout, stderr, error } = spawnSync(file, trialArguments(folder), {
    cwd: folder,
    encoding: 'utf8',
    timeout: 20_000,
    killSignal: 'SIGKILL',
  });
  const has = (name: string): boolean => existsSync(join(folder, name));
  if (error) return error.message;
  if (status !== 0 || !stdout.includes('finished')) return stderr.trim() || 'it did not run a trial command';
  if (has('made') || has('open/kept/made')) return 'it let a forbidden write through';
  if (stdout.includes(SECRET)) return 'it let a hidden file be read';
  if (has('open/moved')) return 'it let a hidden file be moved into sight';
  if (!has('open/made')) return 'it refused an allowed write';
  return stdout.includes('plain-text') ? undefined : 'it refused an allowed read';
}

/** Why it cannot be trusted, if so. A success is remembered until the program, the system or our profile changes. */
export function seatbeltFault(file: string): string | undefined {
  if (!existsSync(file)) return `${file} is missing`;
  const key = `seatbelt ${fileStamp(file)} ${release()}`;
  const trial = trialArguments('/trial').join(' ');
  if (recall(key) === trial) return undefined;
  const folder = mkdtempSync(join(tmpdir(), 'cli-agents-trial-'));
  try {
    const fault = tryOut(file, folder);
    if (!fault) writeMemo(key, trial);
    return fault;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
