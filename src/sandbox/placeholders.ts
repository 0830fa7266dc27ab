// A mount can protect only a name that exists, so an empty folder stands in for one that does not. Removing it would
// undo the mounts of every call, so each call keeps a folder of its own inside, and the last to leave removes it.
import { lstatSync, mkdirSync, rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listFolder, PLACEHOLDER_FLAG } from '../files/folders';
import type { Scope } from '../process/scope';

const HOLD = '.held-by-';

function remove(folder: string): boolean {
  try {
    rmdirSync(folder);
    return true;
  } catch {
    return false;
  }
}

/** The folders that this call must keep among protected paths. */
export const holdsFor = (paths: string[], { marker }: Scope): string[] =>
  paths
    .filter((path) => {
      const names = listFolder(path).map(({ name }) => name);
      return names.some((name) => name === PLACEHOLDER_FLAG || name.startsWith(HOLD)) || isMissing(path);
    })
    .map((path) => join(path, HOLD + marker));

const isMissing = (path: string): boolean => !lstatSync(path, { throwIfNoEntry: false });

export function takeHold(hold: string): void {
  for (const path of [join(dirname(hold), PLACEHOLDER_FLAG), hold]) mkdirSync(path, { recursive: true });
}

export function releaseHold(hold: string): void {
  const folder = dirname(hold);
  const isHeld = (): boolean => listFolder(folder).some(({ name }) => name.startsWith(HOLD));
  remove(hold);
  if (isHeld()) return;
  remove(join(folder, PLACEHOLDER_FLAG));
  // It stays if somebody outside has put it to use, or if another call has just come.
  if (!remove(folder) && isHeld()) mkdirSync(join(folder, PLACEHOLDER_FLAG), { recursive: true });
}
