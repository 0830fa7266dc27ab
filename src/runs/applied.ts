import { createHash } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Changes } from '../git/shapes';
import { runFolder } from './folder';

export const patchId = ({ base64 }: Changes): string => createHash('sha256').update(base64).digest('hex').slice(0, 24);

const noteOf = (id: string, patch: string): string => join(runFolder(id), `in-checkout-${patch}`);

export const wasApplied = (id: string, patch: string): boolean => existsSync(noteOf(id, patch));

export function noteApplied(id: string, changes: Changes): void {
  try {
    writeFileSync(noteOf(id, patchId(changes)), '', { mode: 0o600 });
  } catch {
    // The patch is in place. Without the note, a later review may only read its files again.
  }
}
