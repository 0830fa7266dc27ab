import { parsePatch } from 'diff';
import type { Redactor } from '../core/redactor';
import { sectionsOf } from '../git/patch-sections';
import type { Changes } from '../git/shapes';
import type { DiffLine, FileDiff } from './diff';
import { WITHHELD } from './withheld';

function hunksOf(patch: string, redactor: Redactor): DiffLine[][] {
  return (parsePatch(patch)[0]?.hunks ?? []).map(({ newStart, lines }) => {
    let next = newStart;
    const kept = lines.filter((line) => !line.startsWith('\\'));
    const texts = redactor.lines(kept.map((line) => line.slice(1)));
    return kept.map((line, index): DiffLine => {
      const text = texts[index] ?? '';
      return line.startsWith('-')
        ? { sign: '-', number: null, text }
        : { sign: line.startsWith('+') ? '+' : ' ', number: next++, text };
    });
  });
}

/** The files of a saved patch. */
export function filesOfPatch(changes: Changes, isWithheld: (path: string) => boolean, redactor: Redactor): FileDiff[] {
  return sectionsOf(changes).map(({ file: { path, from, isNew }, oldMode, newMode, isDeleted, patchFor }) => {
    const patch = Buffer.from(patchFor('file'), 'latin1').toString();
    const isBinary = patch.includes('\nGIT binary patch\n');
    const isKeptOut = isWithheld(path) || (from !== undefined && isWithheld(from));
    const remarks = [
      isNew && !from && 'new file',
      isDeleted && 'deleted',
      from && `renamed from ${from}`,
      oldMode && newMode && oldMode !== newMode && `mode goes from ${oldMode.toString(8)} to ${newMode.toString(8)}`,
      isBinary && 'binary',
      isKeptOut && WITHHELD,
    ].flatMap((remark) => remark || []);
    return { path, remarks, hunks: isBinary || isKeptOut ? [] : hunksOf(patch, redactor) };
  });
}
