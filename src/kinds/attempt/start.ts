// The starting point of an attempt, which is the working tree without its secret files.
import type { IsSecret, PrivateCopy } from '../../git/copy';
import { copyWorkingTree } from '../../git/working-tree';
import { secretPaths } from '../../secrets/paths';
import type { AttemptJob } from './saved';

type Started = Pick<AttemptJob, 'start' | 'hide'>;

/** They are settled once, so that each copy is the same. An earlier release saved no list of them. */
export function secretsOfStart({ start, hide }: Started): IsSecret {
  const keptBack = new Set(start.keptBack);
  return start.keptBack ? (path) => keptBack.has(path) : secretPaths(hide, start.root);
}

export const copyStart = (job: Started, signal: AbortSignal): Promise<PrivateCopy> =>
  copyWorkingTree(job.start, signal, secretsOfStart(job));
