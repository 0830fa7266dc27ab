import type { Changes } from '../../git/shapes';
import { isTestPath } from '../shared/test-paths';

/** The lines of each file's diff. A file that changes its type has two diffs under the same heading. */
function diffsByFile({ base64 }: Changes): string[][] {
  const diffs: string[][] = [];
  for (const line of Buffer.from(base64, 'base64').toString('latin1').split('\n')) {
    if (line.startsWith('diff --git ') && line !== diffs.at(-1)?.[0]) diffs.push([]);
    diffs.at(-1)?.push(line);
  }
  return diffs;
}

function losesLines(diff: string[]): boolean {
  if (diff.includes('GIT binary patch')) return true;
  const start = diff.findIndex((line) => line.startsWith('@@'));
  const hunks = start < 0 ? [] : diff.slice(start);
  // A last line that only gains its line ending is shown as removed and added.
  const gainsEnding = (line: string, index: number): boolean =>
    hunks[index + 1]?.startsWith('\\') === true && hunks[index + 2]?.replace(/\r$/, '') === `+${line.slice(1)}`;
  return hunks.some((line, index) => line.startsWith('-') && !gainsEnding(line, index));
}

/** The tests from which the patch removes or changes lines, or that it moves out of the tests. */
export function editedTests(changes: Changes): string[] {
  let diffs: string[][] | undefined;
  return changes.files.flatMap(({ path, from = path, isNew }, index) => {
    if (isNew || !isTestPath(from)) return [];
    diffs ??= diffsByFile(changes);
    const diff = diffs.length === changes.files.length ? diffs[index] : undefined;
    return !isTestPath(path) || !diff || losesLines(diff) ? from : [];
  });
}
