import { paragraphs } from '../../../core/text';
import type { Severity } from '../severity';
import { messageFor, type Report, type ReportedFinding, skippedLines } from './report';

type Properties = Record<string, string | number | null>;

const LEVELS: Record<Severity, string> = { critical: 'error', high: 'error', medium: 'warning', low: 'notice' };

/** `##[` starts the runner's older kind of command, anywhere in a line. */
const escapeData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent).replaceAll('##[', '## [');
const escapeProperty = (text: string): string => escapeData(text).replace(/[:,]/g, encodeURIComponent);

function command(level: string, properties: Properties, message: string): string {
  const pairs = Object.entries(properties).flatMap(([name, value]) =>
    value === null ? [] : `${name}=${escapeProperty(String(value))}`,
  );
  return `::${level} ${pairs.join(',')}::${escapeData(message)}`;
}

function annotation(entry: ReportedFinding): string {
  const { severity, located, inChange, file, line, endLine } = entry;
  const place: Properties = located ? { file, line, endLine } : { file: inChange ? file : null };
  const title = `${severity}${located ? '' : ', unlocated'}: ${entry.title}`;
  // The log shows an annotation's message alone, so the title is repeated there.
  return command(
    entry.excluded ? 'notice' : LEVELS[severity],
    { ...place, title },
    paragraphs(entry.title, messageFor(entry)),
  );
}

/** Each line is a workflow command that we built, except the last, which holds only our own words. */
export function renderGithub(report: Report): string {
  const skipped = skippedLines(report, ({ file, reason }) => `${file} (${reason})`).join('\n');
  const lines = [
    // First, because GitHub shows only the first few annotations of each level.
    !report.complete && command('error', { title: 'Review not complete' }, paragraphs(report.verdict, report.trouble)),
    ...report.entries.map(annotation),
    skipped && command('notice', { title: 'Skipped by the review' }, skipped),
    report.verdict,
  ];
  return lines.filter(Boolean).join('\n');
}
