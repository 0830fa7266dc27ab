import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { systemErrorCode } from '../core/errors';

/** The work takes milliseconds, so a lock this old is a dead process's. */
const STALE_MS = 10_000;

/** Returns the function that releases the lock, or undefined if another process holds it. */
export function tryLock(path: string): (() => void) | undefined {
  const release = (): void => rmSync(path, { force: true });
  const takenAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  if (takenAt !== undefined && Math.abs(Date.now() - takenAt) > STALE_MS) release();
  try {
    writeFileSync(path, '', { flag: 'wx', mode: 0o600 });
    return release;
  } catch (error) {
    if (systemErrorCode(error) !== 'EEXIST') throw error;
    return undefined;
  }
}

/** Keeps two processes that read, change and write one file from losing either's change. */
export async function withLock(path: string, work: () => Promise<void>): Promise<void> {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  for (;;) {
    const release = tryLock(path);
    if (release) return work().finally(release);
    await sleep(20);
  }
}
