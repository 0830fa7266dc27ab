import { spawnSync } from 'node:child_process';
import type { Footprint } from '../core/agent';
import { Refusal } from '../core/errors';
import { oneLine } from '../core/text';
import { fileStamp, recall, writeMemo } from '../files/memo';
import { bootId, installHint, namespaceRestrictions, startHint } from '../process/namespaces';
import { findExecutable } from '../process/which';
import { SANDBOX_EXEC, seatbeltFault } from './seatbelt-proof';

export class NoSandbox extends Refusal {
  constructor(
    message: string,
    /** How to get a sandbox, as against doing without one. */
    readonly remedy: string,
  ) {
    super('usage', message, `${remedy} Or leave out --sandbox, and \`sandbox\` in the configuration.`);
  }
}

/** Root keeps the one capability without which an agent could not start a sandbox of its own inside ours. */
export const isolation = (): string[] => [
  '--unshare-user',
  '--unshare-pid',
  '--unshare-ipc',
  '--die-with-parent',
  '--cap-drop',
  'ALL',
  ...(process.getuid?.() === 0 ? ['--cap-add', 'CAP_SETFCAP'] : []),
  '--ro-bind',
  '/',
  '/',
  '--dev',
  '/dev',
  '--proc',
  '/proc',
];

export const cannotStart = (cause: string): Refusal =>
  new NoSandbox(`The sandbox cannot start here: ${oneLine(cause, 200)}`, startHint());

/** What either back end says when it could not start its program. */
export const isStartFailure = (exitCode: number | null | undefined, output: string): boolean =>
  exitCode === 1 ? output.startsWith('bwrap: ') : Boolean(exitCode) && output.startsWith('sandbox-exec: ');

export const canHold = (footprint?: Pick<Footprint, 'startsSeatbelt'>): boolean =>
  !(process.platform === 'darwin' && footprint?.startsSeatbelt);

export function requireHoldable(profile: string, footprint?: Pick<Footprint, 'startsSeatbelt'>): void {
  if (!canHold(footprint))
    throw new NoSandbox(
      `${profile} keeps its own sandbox, and macOS cannot start one sandbox inside another.`,
      'Choose another agent.',
    );
}

const withoutOverlays = new Set<string>();

/** They need bubblewrap 0.11 and Linux 5.11. It is tried on the folder given. */
export function hasOverlays(folder: string): boolean {
  const file = requireSandbox();
  const key = `overlays ${fileStamp(file)} ${bootId()}`;
  if (recall(key)) return true;
  if (withoutOverlays.has(key)) return false;
  const args = [...isolation(), '--overlay-src', folder, '--tmp-overlay', folder, '/bin/sh', '-c', ':'];
  const { status } = spawnSync(file, args, { cwd: '/', timeout: 20_000 });
  if (status === 1) withoutOverlays.add(key);
  if (status !== 0) return false;
  writeMemo(key, 'works');
  return true;
}

/** Returns the path of this system's sandbox program, or throws a usage error. A success is remembered. */
export function requireSandbox(platform = process.platform): string {
  if (platform === 'darwin') {
    const fault = seatbeltFault(SANDBOX_EXEC);
    if (fault) throw cannotStart(`sandbox-exec failed its trial: ${fault}`);
    return SANDBOX_EXEC;
  }
  if (platform !== 'linux')
    throw new NoSandbox(`The sandbox works only on Linux and macOS, and this is ${platform}.`, startHint(platform));
  const file = findExecutable('bwrap');
  if (!file) throw new NoSandbox('The sandbox needs bubblewrap, and bwrap is not on PATH.', installHint());
  const key = `bwrap ${fileStamp(file)} ${bootId()} ${namespaceRestrictions()}`;
  if (recall(key)) return file;
  const { status, stderr, error } = spawnSync(file, [...isolation(), '/bin/sh', '-c', ':'], {
    cwd: '/',
    encoding: 'utf8',
    timeout: 20_000,
  });
  if (status !== 0) throw cannotStart(error?.message ?? stderr);
  writeMemo(key, 'works');
  return file;
}

/** Why there is none, if so. */
export function sandboxFault(): string | undefined {
  try {
    requireSandbox();
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}
