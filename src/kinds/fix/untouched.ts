// Whether a patch reaches a finding's code at all. A mending may lie elsewhere, so this is said and decides nothing.
import { sectionsOf } from '../../git/patch-sections';
import type { Changes } from '../../git/shapes';
import type { FixFinding } from './saved';

/** By its quote, since lines may have moved. A hunk has the lines around a change too, as for a guard that is added. */
function untouchedBy(changes: Changes, { file, located, quote, state }: FixFinding): FixFinding['untouched'] {
  if (file === null || state === 'new') return undefined;
  const section = sectionsOf(changes).find((each) => each.file.path === file || each.file.from === file);
  if (!section) return 'file';
  if (!located || !quote) return undefined;
  const old = Buffer.from(section.file.before ?? '', 'base64').toString();
  const hunks = Buffer.from(section.text, 'latin1').toString().replace(/^@@.*/gm, '');
  const lines = quote.split('\n').flatMap((line) => (/\w/.test(line) && old.includes(line.trim()) ? line.trim() : []));
  return lines.length > 0 && !section.isDeleted && !lines.some((line) => hunks.includes(line)) ? 'line' : undefined;
}

export const withUntouched = (findings: FixFinding[], changes: Changes): FixFinding[] =>
  findings.map((finding) => ({ ...finding, untouched: untouchedBy(changes, finding) }));

/** A test that turned green shows that the mending reaches it, wherever that lies. */
export const isClearedUntouched = ({ evidence, untouched }: FixFinding): boolean =>
  evidence === 'review' && untouched !== undefined;

export const untouchedWords = ({ untouched }: FixFinding): string =>
  untouched === 'file' ? 'does not touch its file' : 'changes nothing at or near its line';
