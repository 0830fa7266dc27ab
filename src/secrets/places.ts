// Where one call could come upon the user's secret files.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Setting } from '../core/job';
import { repositoryTop } from '../files/folders';
import { type FoundSecrets, SecretFiles } from './files';

/** The checkout that a linked worktree was made from. */
export function mainCheckout(folder: string): string | undefined {
  const top = repositoryTop(folder);
  if (!top || !statSync(join(top, '.git')).isFile()) return undefined;
  const own = resolve(top, readFileSync(join(top, '.git'), 'utf8').replace('gitdir:', '').trim());
  if (!existsSync(join(own, 'commondir'))) return undefined;
  const common = resolve(own, readFileSync(join(own, 'commondir'), 'utf8').trim());
  return basename(common) === '.git' ? dirname(common) : undefined;
}

/** In the project that the call works in and in each added folder. */
export const secretsInReach = ({ cwd, addDirs = [], hide }: Pick<Setting, 'cwd' | 'addDirs' | 'hide'>): FoundSecrets =>
  new SecretFiles(hide, [cwd, ...addDirs]).existing();
