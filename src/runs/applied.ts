// Which of a run's patches `runs apply` has written. It is a file apart, since only a run's owner may write its state.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../core/digest';
import type { Changes } from '../git/shapes';
import { runFolder } from './folder';

/** A retry may give the seat another patch. */
const notePath = (id: string, seat: string, { base64 }: Changes): string =>
  join(runFolder(id), `written-${digest(seat, base64)}`);

export function noteApplied(id: string, seat: string, changes: Changes): void {
  try {
    writeFileSync(notePath(id, seat, changes), '', { mode: 0o600 });
  } catch {
    // The patch is in place, and a folder of runs that cannot be written must not make that look like a failure.
  }
}

export const wasApplied = (id: string, seat: string, changes: Changes): boolean =>
  existsSync(notePath(id, seat, changes));
