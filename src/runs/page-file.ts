// Where `runs open` puts a run's page.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { runFolder } from './folder';

const snapsFolder = (): string => join(homedir(), 'snap');
const inSnap = (snap: string, id: string): string => join(snapsFolder(), snap, 'common', `cli-agents-${id}.html`);

/** The snaps that the user has run. */
export function usedSnaps(): string[] {
  try {
    return readdirSync(snapsFolder()).filter((snap) => existsSync(join(snapsFolder(), snap, 'common')));
  } catch {
    return [];
  }
}

/** A browser that is a snap, as on Ubuntu, can read neither hidden folders nor /tmp. It can read its own folder. */
export const pagePath = (id: string, snap: string | undefined): string =>
  snap === undefined ? join(runFolder(id), 'page.html') : inSnap(snap, id);

/** Those outside the run's folder. */
export function removePages(id: string): void {
  for (const snap of usedSnaps()) rmSync(inSnap(snap, id), { force: true });
}
