import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** Writes a file beside `path` for `use`, and leaves nothing of it behind. */
export function withDraft(path: string, content: string, mode: number, use: (draft: string) => void): void {
  // Processes in different sandboxes can have the same pid.
  const draft = join(dirname(path), `.${basename(path).slice(0, 100)}.${Math.random().toString(36).slice(2)}.tmp`);
  try {
    writeFileSync(draft, content, { mode, flag: 'wx' });
    use(draft);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Readers see the old file or the new one, never half of either. */
export const replaceFile = (path: string, content: string, mode = 0o600): void =>
  withDraft(path, content, mode, (draft) => renameSync(draft, path));
