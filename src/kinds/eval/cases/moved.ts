// Whether a commit wrote some lines, or only moved or reformatted them.
import type { Edit } from '../../../git/past';

/** Without what a formatter changes. */
const bare = (line: string): string => line.replace(/[\s;,]/g, '').replaceAll("'", '"');
const bareLines = (lines: string[]): string[] => lines.map(bare).filter(Boolean);

export function onlyMoved(lines: string[], edits: Edit[]): boolean {
  const hunks = edits.map(({ removed, added }) => ({ removed: bareLines(removed), added: bareLines(added) }));
  const oldLines = new Set(hunks.flatMap(({ removed }) => removed));
  const oldText = hunks.map(({ removed }) => removed.join('')).join('\n');
  /** A short line may be like a removed one by chance, so a neighbour must have come with it. */
  const isOld = ({ removed, added }: (typeof hunks)[number], at: number): boolean => {
    const [before, line = '', after] = [added[at - 1], added[at], added[at + 1]];
    if (removed.join('') === added.join('')) return true;
    if (before && after && oldText.includes(before + line + after)) return true;
    return oldLines.has(line) && (added.length === 1 || oldLines.has(before ?? '') || oldLines.has(after ?? ''));
  };
  const sought = new Set(bareLines(lines));
  const places = hunks.flatMap((hunk) => hunk.added.flatMap((line, at) => (sought.has(line) ? { hunk, at } : [])));
  return places.length > 0 && places.every(({ hunk, at }) => isOld(hunk, at));
}
