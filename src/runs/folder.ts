import { join } from 'node:path';
import { stateDir } from '../files/paths';

export const FILES = {
  header: 'run.json',
  job: 'job.json',
  state: 'state.json',
  stop: 'stop',
  lock: 'lock',
  activity: 'activity.json',
} as const;

export const runsFolder = (): string => join(stateDir(), 'runs');

export const runFolder = (id: string): string => join(runsFolder(), id);

export const newId = (): string =>
  Array.from({ length: 12 }, () => Math.floor(Math.random() * 16).toString(16)).join('');
