// A full disk under a run's folder would lose its patches, or the answer of a run that has no stdout.
import { mkdtempSync, readlinkSync, renameSync, rmSync, symlinkSync, truncateSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { systemErrorCode } from '../core/errors';
import { FILES, runFolder } from './folder';
import type { Run } from './run';
import { saveRun } from './writer';

const rescuePrefix = (id: string): string => `cli-agents-run-${id}-`;

/** A long link needs a block after all, and the file that it replaces can give one up. */
function link(target: string, draft: string, replaced: string): void {
  try {
    symlinkSync(target, draft);
  } catch (error) {
    if (!['ENOSPC', 'EDQUOT'].includes(systemErrorCode(error) ?? '')) throw error;
    truncateSync(replaced);
    symlinkSync(target, draft);
  }
}

function saveElsewhere(run: Run): string {
  let failure: unknown;
  // The temporary folder is often on the same disk. The others are in memory.
  for (const parent of [tmpdir(), process.env.XDG_RUNTIME_DIR, '/dev/shm']) {
    let folder: string | undefined;
    try {
      if (!parent) continue;
      folder = mkdtempSync(join(parent, rescuePrefix(run.id)));
      const warnings = [...run.state.warnings, `The result is kept in ${folder} instead, which the system may clear.`];
      saveRun({ ...run, state: { ...run.state, warnings } }, { folder });
      return folder;
    } catch (error) {
      failure = error;
      if (folder) rmSync(folder, { recursive: true, force: true });
    }
  }
  throw failure;
}

/** Saves the result in a temporary folder instead, and links to it: a link takes no block of the full disk. */
export function rescueRun(run: Run): void {
  const folder = saveElsewhere(run);
  const draft = join(runFolder(run.id), '.link');
  for (const name of [FILES.state, FILES.header]) {
    link(join(folder, name), draft, join(runFolder(run.id), name));
    renameSync(draft, join(runFolder(run.id), name));
  }
}

export function removeRescued(id: string, home: string): void {
  try {
    const folder = dirname(readlinkSync(join(home, FILES.state)));
    if (basename(folder).startsWith(rescuePrefix(id))) rmSync(folder, { recursive: true, force: true });
  } catch {
    // No link: the run was never rescued.
  }
}
