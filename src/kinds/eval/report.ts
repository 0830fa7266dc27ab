import type { Paint } from '../../core/format';
import { alignColumns } from '../../core/format';
import { count, oneLine, paragraphs, withoutControls } from '../../core/text';
import { wrapText } from '../../core/wrap';
import { cautionsOf } from './cautions';
import { asDollars, asTokens, conclusions, describeInterval } from './conclusions';
import type { EvalRun, JudgedCase, Score } from './saved';
import { compared } from './scores';

const BAR_CELLS = 10;
/** With fewer, a full bar would pass for a measure. */
const MIN_CASES_FOR_BAR = 5;

interface Style {
  paint?: Paint;
  width?: number;
}

export const shortId = (id: string): string => id.slice(0, 10);
export const rowName = ({ seats }: Score): string => seats.join(' + ');

/** A part must not pass for the whole. */
const atLeast = (figure: string | null, lacking: string[]): string =>
  figure === null ? '-' : `${lacking.length > 0 ? '≥' : ''}${figure}`;

export const SCORE_COLUMNS = ['95% range', 'Only it', 'Other', 'Tokens', 'Cost'];
export const SCORE_KEY =
  '"Only it" counts the bugs that no other seat caught. "Other" counts findings that match no known bug, and may be right.';

export const scoreCells = (score: Score): string[] => [
  describeInterval(score),
  String(score.only.length),
  String(score.otherFindings),
  atLeast(score.tokens === null ? null : (asTokens(score.tokens)?.split(' ')[0] ?? null), score.uncounted),
  atLeast(score.costUsd === null ? null : asDollars(score.costUsd), score.unpriced),
];

export function tally(cases: JudgedCase[]): string {
  const amounts = (['compared', 'dropped', 'failed', 'waiting'] as const).flatMap((status) => {
    const { length } = cases.filter((each) => each.status === status);
    return length > 0 ? `${length} ${status}` : [];
  });
  return `${count(cases.length, 'case')}: ${amounts.join(', ')}`;
}

function bar({ caught, of }: Score): string {
  const filled = Math.round((BAR_CELLS * caught) / of);
  return '█'.repeat(filled) + '░'.repeat(BAR_CELLS - filled);
}

/** Where the names leave no room for the figures, each stands on a line of its own. */
function table(scores: Score[], hasBars: boolean, { paint, width = Infinity }: Style): string {
  const figures = [
    ['Bugs caught', ...SCORE_COLUMNS],
    ...scores.map((score) => [`${hasBars ? `${bar(score)} ` : ''}${score.caught}/${score.of}`, ...scoreCells(score)]),
  ];
  const names = ['Seats', ...scores.map(rowName)];
  const abreast = alignColumns(figures.map((row, index) => [names[index] ?? '', ...row]));
  const [header = '', ...rows] = abreast.every(({ length }) => length <= width)
    ? abreast
    : alignColumns(figures).map((row, index) => `${index > 0 ? `${names[index]}\n` : ''}  ${row}`);
  const coloured = rows.map((row) => row.replace(/█+/, (filled) => paint?.green(filled) ?? filled));
  return [paint?.bold(header) ?? header, ...coloured].join('\n');
}

export function describeVerdict({ screen, verdict }: JudgedCase['bugs'][number]): string | null {
  if (verdict) return verdict.caughtBy.length > 0 ? `caught by ${verdict.caughtBy.join(', ')}` : 'missed';
  return screen?.real === false ? 'no bug of this commit' : null;
}

/** The findings of a case that left the comparison are neither matches nor "other". */
export function describeUnjudged({ status, reviews }: JudgedCase): string | false {
  const { length } = reviews.flatMap(({ findings }) => findings);
  return status !== 'compared' && length > 0 && `${count(length, 'finding')}, not judged`;
}

/** On a terminal each line is cut to fit, since the page and the JSON have it all. */
function caseLines(each: JudgedCase, number: number, { paint, width = 2000 }: Style): string {
  const line = (indent: string, text: string): string =>
    indent + oneLine(withoutControls(text), Math.max(width - indent.length, 20));
  const heading = line('', `${number}. ${shortId(each.commit)} ${each.subject}`);
  const details =
    each.status === 'compared'
      ? each.bugs.map((bug) => `${describeVerdict(bug)}: ${shortId(bug.fix)} ${bug.summary}`)
      : [[each.status, each.reason].filter(Boolean).join(': '), describeUnjudged(each)].filter(
          (text) => text !== false,
        );
  return [paint?.dim(heading) ?? heading, ...details.map((text) => line('  ', text))].join('\n');
}

/** The scores come last, where a terminal leaves them in sight. `said` are the cautions that the reader has had. */
export function renderReport(
  { job, state: { cases = [], scores = [] } }: EvalRun,
  style: Style = {},
  said: string[] = [],
): string {
  const { paint, width } = style;
  const prose = (text: string): string => (width ? wrapText(text, width) : text);
  const dim = (text: string): string => paint?.dim(prose(text)) ?? prose(text);
  const [verdict = '', ...more] = conclusions(job, cases).map(prose);
  const hasScores = compared(cases).length > 0;
  const report = paragraphs(
    cases.map((each, index) => caseLines(each, index + 1, style)).join('\n'),
    prose(`${tally(cases)}. The judge was ${job.judge.name}.`),
    hasScores && `${table(scores, compared(cases).length >= MIN_CASES_FOR_BAR, style)}\n${dim(SCORE_KEY)}`,
    [paint?.bold(verdict) ?? verdict, ...more].join('\n'),
    cautionsOf(job, cases)
      .filter((caution) => !said.includes(caution))
      .map(dim)
      .join('\n'),
  );
  return `${report}\n`;
}
