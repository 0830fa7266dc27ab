import { join } from 'node:path';

/** Commands that cli-agents gives only to itself. */
export const SWEEP_COMMAND = '__sweep';
export const REAP_COMMAND = '__reap';
export const COMPLETE_COMMAND = '__complete';
export const SCREEN_COMMAND = '__screen';
export const WORKER_COMMAND = '__worker';

/** Defined by the build of the single executable alone. */
declare const SINGLE_EXECUTABLE: true | undefined;

/** How to start cli-agents itself. */
export function selfCommand(): [string, ...string[]] {
  if (typeof SINGLE_EXECUTABLE !== 'undefined') return [process.execPath];
  // Every chunk of the bundle lies one folder below the package's root.
  return [process.execPath, join(__dirname, '../bin/cli-agents.js')];
}

export const CONFINE_COMMAND = '__confine';
