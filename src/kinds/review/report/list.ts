import cliTruncate from 'cli-truncate';
import stringWidth from 'string-width';
import { count, paragraphs } from '../../../core/text';
import type { NumberedEntry, Report } from './report';
import { paintSeverity, placeOf, renderText, type TextStyle, verdictText } from './text';

/** With more than this, a terminal gets only the list. */
const MOST_IN_FULL = 5;

const padded = (text: string, width: number): string => text + ' '.repeat(Math.max(0, width - stringWidth(text)));

const labelOf = ({ dismissed, verdict, severity }: NumberedEntry): string =>
  dismissed ? 'dismissed' : verdict === 'refuted' ? verdict : severity.toUpperCase();

function noteOn({ seats, located, verdict, milder }: NumberedEntry): string {
  const notes = [
    seats.length > 1 && count(seats.length, 'seat'),
    verdict === 'confirmed' && verdict,
    milder && `verifier: ${milder}`,
    !located && 'unlocated',
  ].filter(Boolean);
  return notes.length > 0 ? ` (${notes.join(', ')})` : '';
}

/** One line each. A path is cut at its start, since its end says more. */
function findingLines(entries: NumberedEntry[], style: TextStyle): string {
  const { paint, width } = style;
  const fit = (text: string, room: number, position: 'start' | 'end'): string =>
    width ? cliTruncate(text, Math.max(1, Math.floor(room)), { position }) : text;
  const widest = (texts: string[]): number => texts.reduce((most, text) => Math.max(most, stringWidth(text)), 0);
  const places = entries.map((entry) => fit(placeOf(entry, style) ?? '', (width ?? 0) * 0.3, 'start'));
  const numberWidth = widest(entries.map(({ number }) => String(number)));
  const [labelWidth, placeWidth] = [widest(entries.map(labelOf)), widest(places)];
  const lines = entries.map((entry, index) => {
    const label = padded(labelOf(entry), labelWidth);
    const start = [
      String(entry.number).padStart(numberWidth),
      entry.dismissed || entry.verdict === 'refuted' ? paint.dim(label) : paintSeverity(entry, label, style),
      paint.cyan(padded(places[index] ?? '', placeWidth)),
    ].join(' ');
    const room = (width ?? 0) - stringWidth(start) - 2;
    const wanted = noteOn(entry);
    const note = width && room < Math.max(35, wanted.length + 12) ? '' : wanted;
    return `${start}  ${fit(entry.title, room - note.length, 'end')}${note && paint.dim(note)}`;
  });
  return lines.join('\n');
}

/** A pasted line must dismiss nothing by accident, so it has no real number. */
const nextCommands = ({ isPlan }: Report, { paint }: TextStyle): string =>
  [
    `cli-agents findings show N…     ${paint.dim('read them in full')}`,
    isPlan
      ? `cli-agents review -c            ${paint.dim('look again, once you have changed the plan')}`
      : `cli-agents fix [N…]             ${paint.dim('have them mended, in a private copy')}`,
    `cli-agents findings dismiss N…  ${paint.dim('set aside those that are no fault')}`,
  ].join('\n');

function listed(report: Report, entries: NumberedEntry[], style: TextStyle): string {
  const skipped = report.skipped.length;
  return paragraphs(
    style.paint.bold(`Review of ${report.description}`),
    findingLines(entries, style),
    [
      skipped > 0 && `Skipped ${count(skipped, 'file')}: see \`cli-agents runs show ${report.runId}\`.`,
      verdictText(report, style),
    ]
      .filter(Boolean)
      .join('\n'),
    report.entries.length > 0 && nextCommands(report, style),
  );
}

/** Those that are set aside too, so that their numbers can be found again. */
export const renderList = (report: Report, style: TextStyle): string => listed(report, report.all, style);

/** For a terminal, where the eye is left at the end. */
export function renderForTriage(report: Report, style: TextStyle): string {
  const { entries } = report;
  if (entries.length > MOST_IN_FULL) return listed(report, entries, style);
  return paragraphs(
    renderText(report, style),
    findingLines(entries, style),
    entries.length > 0 && nextCommands(report, style),
  );
}
