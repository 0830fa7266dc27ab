// An edit tool that takes every file for UTF-8 writes a Latin-1 or Shift-JIS file back with its other bytes changed.
import { isUtf8 } from 'node:buffer';
import type { Failure } from '../../core/errors';
import { oneLine } from '../../core/text';
import { type Section, sectionsOf } from '../../git/patch-sections';
import type { Changes } from '../../git/shapes';

// A section's text has one character for each byte.
const REPLACEMENT = '\xef\xbf\xbd';
const NOT_ASCII = /[\x80-\xff]/g;
const ABOUT_ENCODING = /utf-?8|encod|charset|unicode|ascii|latin-?1|shift.?jis|mojibake|(stray|invalid) (byte|char)/i;

const isLegacy = (line: string): boolean => !isUtf8(Buffer.from(line, 'latin1'));
const replacementsIn = (lines: string[]): number => lines.join('\n').split(REPLACEMENT).length;

function signed({ text }: Section, sign: string): string[] {
  const start = text.indexOf('\n@@ ');
  const lines = start < 0 ? [] : text.slice(start).split('\n');
  return lines.flatMap((line) => (line.startsWith(sign) ? line.slice(1).replace(/\r$/, '') : []));
}

function isReencoded(removed: string[], added: string[]): boolean {
  const isAccented = (line: string): boolean => line.search(NOT_ASCII) >= 0;
  const [old, now] = [new Set(removed), new Set(added)];
  const fresh = new Set(added.filter((line) => !old.has(line)));
  const lost = removed.filter((line) => isAccented(line) && !now.has(line));
  if (lost.some(isLegacy) && !added.some(isLegacy) && [...fresh].some(isAccented)) return true;
  const spoiled = (line: string): string[] => [
    Buffer.from(line).toString('latin1'),
    ...(isLegacy(line) ? [line.replace(NOT_ASCII, '?'), line.replace(NOT_ASCII, '')] : []),
  ];
  return lost.flatMap(spoiled).some((line) => line.trim() && fresh.has(line));
}

/** Why the patch cannot be used, if it spoils such bytes. A task may ask for another encoding, but not for their loss. */
export function encodingFault(task: string, changes: Changes): Failure | null {
  const sections = sectionsOf(changes);
  const movesLegacy = sections.some((section) => section.isDeleted && signed(section, '-').some(isLegacy));
  const spoils = (section: Section): boolean => {
    const [removed, added] = [signed(section, '-'), signed(section, '+')];
    const hadLegacy = section.file.isNew ? movesLegacy : removed.some(isLegacy);
    if (hadLegacy && replacementsIn(added) > replacementsIn(removed)) return true;
    return !ABOUT_ENCODING.test(task) && isReencoded(removed, added);
  };
  const paths = sections.filter(spoils).map(({ file }) => file.path);
  if (paths.length === 0) return null;
  return {
    code: 'invalid_output',
    message: `The patch destroys or re-encodes the characters beyond ASCII in ${oneLine(paths.join(', '), 300)}, so it cannot be used.`,
    hint: "The agent's edit tool may know only UTF-8. Try another agent, or convert the file first.",
  };
}
