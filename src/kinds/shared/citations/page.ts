// The lines that an answer cites, as they were saved with its call. It reads no file.
import { count } from '../../../core/text';
import { fileDiff } from '../../../page/diff';
import { type Content, type Html, html } from '../../../page/html';
import { byline, folded, notice } from '../../../page/parts';
import type { Cited, Place } from './saved';

function citedLines({ path, line, endLine, status, excerpt }: Place): Html {
  const rows = excerpt?.lines.map((text, index) => ({ sign: ' ' as const, number: excerpt.from + index, text }));
  const remarks = [endLine > line ? `lines ${line}–${endLine}` : `line ${line}`, status];
  return fileDiff(
    { path, remarks, hunks: rows ? [rows] : [] },
    { notes: rows ? [{ line, endLine, content: html`` }] : [] },
  );
}

/** For under the answer: what failed in plain view, and the code folded. */
export function citationsPart(cited: Cited | undefined): Content {
  if (!cited) return false;
  const { commit, places } = cited;
  const shown = places.filter(({ status }) => status !== 'missing');
  return [
    places.map(
      ({ written, status, why }) =>
        status !== 'found' && notice('bad', html`The citation <code>${written}</code> is ${status}: ${why}.`),
    ),
    shown.length > 0 && folded(`The code of ${count(shown.length, 'citation')}`, shown.map(citedLines)),
    byline(['Checked against the working files', commit && html`, on commit <code>${commit.slice(0, 12)}</code>`]),
  ];
}
