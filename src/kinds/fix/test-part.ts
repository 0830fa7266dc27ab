// The part of a patch that is its tests, which can be run on the code as it was.
import { posix } from 'node:path';
import { onlyFiles } from '../../git/patch-sections';
import type { Changes } from '../../git/shapes';
import { isTestPath } from '../shared/test-paths';

/** A new file that the command names is a test wherever it lies, or the command would fail for want of it. */
export const testPartOf = (changes: Changes, command: string): Changes =>
  onlyFiles(changes, ({ path, isNew }) => isTestPath(path) || (isNew && command.includes(posix.basename(path))));
