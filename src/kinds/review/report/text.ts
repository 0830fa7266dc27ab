import type { Paint } from '../../../core/format';
import { paragraphs } from '../../../core/text';
import { wrapText } from '../../../core/wrap';
import type { Severity } from '../severity';
import { excerptGutters } from './excerpt';
import { formatPlace, type NumberedEntry, type Report, type ReportedFinding, refutation, skippedLines } from './report';

export interface TextStyle {
  paint: Paint;
  /** Prose is wrapped to this many columns, if given. */
  width: number | undefined;
  /** Turns a path from the repository's top into one that opens from the user's directory. */
  openable(path: string): string;
}

const SEVERITY_COLOURS: Record<Severity, keyof Paint> = { critical: 'red', high: 'red', medium: 'yellow', low: 'cyan' };
const INDENT = '  ';
const WIDTH_RANGE = { min: 30, max: 120 };

function wrapped(text: string, { width }: TextStyle, margin = 0): string {
  if (!width) return text;
  const columns = Math.min(Math.max(width, WIDTH_RANGE.min), WIDTH_RANGE.max) - margin;
  // An indented line is code, or part of a list: it keeps its shape.
  const wrap = (line: string): string => (/^\s/.test(line) ? line : wrapText(line, columns));
  return text.split('\n').map(wrap).join('\n');
}

/** A model's words never start in the first column, where they could pose as the verdict. */
const indented = (text: string, style: TextStyle): string =>
  wrapped(text, style, INDENT.length).replace(/^(?=.)/gm, INDENT);

function renderCode({ excerpt }: ReportedFinding, { paint }: TextStyle): string {
  const gutters = excerptGutters(excerpt);
  const lines = excerpt.map(({ text, marked }, index) => {
    const line = `${gutters[index]} ${text}`.trimEnd();
    return INDENT + (marked ? line : paint.dim(line));
  });
  return lines.join('\n');
}

export const paintSeverity = ({ severity }: ReportedFinding, text: string, { paint }: TextStyle): string =>
  paint[SEVERITY_COLOURS[severity]](text);

export const placeOf = ({ file, line, located, inChange }: ReportedFinding, style: TextStyle): string | null =>
  formatPlace({ file: file && (located || inChange) ? style.openable(file) : file, line });

export function verdictText({ complete, entries, gate, verdict }: Report, style: TextStyle): string {
  const colour = complete ? (entries.length || gate === 'failed' ? 'yellow' : 'green') : 'red';
  return style.paint.bold(style.paint[colour](wrapped(verdict, style)));
}

export function findingText(entry: NumberedEntry, style: TextStyle): string {
  const { paint } = style;
  const place = placeOf(entry, style);
  const title = paint.bold(
    `${entry.number}. ${paintSeverity(entry, entry.severity.toUpperCase(), style)} ${entry.title}`,
  );
  const seats = paint.dim([`found by ${entry.seats.join(', ')}`, ...entry.remarks, `id ${entry.id}`].join('; '));
  const labelled = (label: string, text: string | null | undefined): string | false =>
    Boolean(text) && indented(`${paint.bold(`${label}:`)} ${text}`, style);
  return paragraphs(
    `${wrapped(title, style, INDENT.length).replaceAll('\n', `\n${INDENT}`)}\n${INDENT}${place ? `${paint.cyan(place)}  ` : ''}${seats}`,
    renderCode(entry, style),
    indented(entry.explanation, style),
    labelled('Suggestion', entry.suggestion),
    entry.replacement && `${INDENT}${paint.bold('Replacement:')}\n${entry.replacement.replace(/^/gm, `${INDENT}+ `)}`,
    ...entry.others.flatMap((other) => [
      labelled(`As ${other.seat} put it`, [other.title, other.explanation].filter(Boolean).join('\n')),
      labelled('Suggestion', other.suggestion),
    ]),
    labelled('Verifier', entry.reason),
  );
}

/** The verdict comes last, where a terminal leaves the eye. The cause of a failure is the caller's to print. */
export function renderText(report: Report, style: TextStyle): string {
  const { paint } = style;
  const findings = (located: boolean): string[] =>
    report.entries.filter((entry) => entry.located === located).map((entry) => findingText(entry, style));
  const unlocated = findings(false);
  const skipped = skippedLines(report, ({ file, reason }) => `${file} ${paint.dim(`(${reason})`)}`);
  const brief = (
    heading: string,
    entries: ReportedFinding[],
    detail: (entry: ReportedFinding) => string | undefined,
  ): string[] => {
    const line = (entry: ReportedFinding): string =>
      indented(
        [`${entry.title} (${[formatPlace(entry), `id ${entry.id}`].filter(Boolean).join(', ')})`, detail(entry)]
          .filter(Boolean)
          .join('\n'),
        style,
      );
    return entries.length > 0 ? [[paint.bold(heading), ...entries.map(line)].join('\n')] : [];
  };
  return paragraphs(
    paint.bold(`Review of ${report.description}`),
    report.summary && indented(report.summary, style),
    ...findings(true),
    unlocated.length > 0 && paint.bold('Unlocated: this code was not found in the reviewed version'),
    ...unlocated,
    ...brief('Refuted, so not gated', report.refuted, refutation),
    ...brief(
      'Dismissed',
      report.all.filter(({ dismissal }) => dismissal),
      ({ dismissal }) => dismissal,
    ),
    ...brief('Gone since the last review', report.gone, () => undefined),
    skipped.length > 0 && [paint.bold('Skipped'), ...skipped].join(`\n${INDENT}`),
    verdictText(report, style),
  );
}
