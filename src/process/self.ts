import { fileURLToPath } from 'node:url';

/** Defined by the build of the single executable alone. */
declare const SINGLE_EXECUTABLE: true | undefined;

/** How to start cli-agents itself. */
export function selfCommand(): [string, ...string[]] {
  if (typeof SINGLE_EXECUTABLE !== 'undefined') return [process.execPath];
  // Every chunk of the bundle lies one folder below the package's root.
  return [process.execPath, fileURLToPath(new URL('../bin/cli-agents.js', import.meta.url))];
}
