import { count, oneLine, paragraphs } from '../../../core/text';
import { excerptGutters } from './excerpt';
import { blockText, codeBlock, codeSpan, inlineText } from './markdown-escape';
import type { Report, ReportedFinding } from './report';
import { formatPlace, refutation, skippedLines } from './report';
import { tally } from './verdict';

/** How much a site takes, less some for what a script puts around it. */
export interface Room {
  amount: number;
  sizeOf(text: string): number;
}

export const COMMENT_ROOM: Room = { amount: 65_000, sizeOf: ({ length }) => length };
export const STEP_SUMMARY_ROOM: Room = { amount: 1_000_000, sizeOf: (text) => Buffer.byteLength(text) };

/** For the headings, and the note on what is left out. */
const RESERVE = 600;

const cut = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;

/** Cuts the words before they are escaped, so that no code block is left open. */
export function shortened(room: Room, render: (cutWords: (text: string) => string) => string): string {
  let text = render((words) => words);
  for (let length = room.amount / 2; room.sizeOf(text) > room.amount && length > 20; length /= 2)
    text = render((words) => cut(words, length));
  return text;
}

export const severityName = ({ severity }: ReportedFinding): string =>
  severity.charAt(0).toUpperCase() + severity.slice(1);

export const byline = ({ seats, remarks, id }: ReportedFinding): string =>
  `by ${[seats.map(codeSpan).join(', '), ...remarks.map(inlineText), `id ${codeSpan(id)}`].join('; ')}`;

export function findingWords(entry: ReportedFinding, cutWords: (text: string) => string): string {
  const text = (words: string): string => blockText(cutWords(words));
  const section = (label: string, words: string | null | undefined): string | false =>
    !!words && `**${label}**\n\n${text(words)}`;
  return paragraphs(
    text(entry.explanation),
    section('Suggestion', entry.suggestion),
    ...entry.others.flatMap(({ seat, title, explanation, suggestion }) => [
      `**As ${codeSpan(seat)} put it:** ${inlineText(cutWords(title))}`,
      text(explanation),
      section('Suggestion', suggestion),
    ]),
    section('Verifier', entry.reason),
  );
}

function findingText(entry: ReportedFinding, cutWords: (text: string) => string): string {
  const { excerpt, replacement } = entry;
  const place = formatPlace(entry);
  const gutters = excerptGutters(excerpt);
  return paragraphs(
    `${entry.located ? '###' : '####'} ${severityName(entry)}: ${inlineText(cutWords(entry.title))}`,
    `${place ? `In ${codeSpan(cutWords(place))}, found` : 'Found'} ${byline(entry)}`,
    excerpt.length > 0 && codeBlock(excerpt.map(({ text }, index) => `${gutters[index]} ${text}`.trimEnd()).join('\n')),
    findingWords(entry, cutWords),
    replacement && `**Replacement**\n\n${codeBlock(cutWords(replacement))}`,
  );
}

function briefLine(entry: ReportedFinding, detail?: string): string {
  const place = formatPlace(entry);
  return `- ${inlineText(entry.title)}${place ? ` in ${codeSpan(oneLine(place, 300))}` : ''}${detail ? `: ${inlineText(oneLine(detail, 1000))}` : ''}`;
}

/** Takes texts in order for as long as they fit. */
class Filling {
  private left: number;

  constructor(private readonly room: Room) {
    this.left = room.amount - RESERVE;
  }

  take(texts: string[]): string[] {
    const taken: string[] = [];
    for (const text of texts) {
      const size = this.room.sizeOf(text) + 2;
      if (size > this.left) break;
      this.left -= size;
      taken.push(text);
    }
    return taken;
  }
}

function compose(report: Report, room: Room, cutsLongTexts: boolean): string {
  const { entries, refuted, gone, runId } = report;
  const share = { ...room, amount: cutsLongTexts ? room.amount / 6 : Infinity };
  const filling = new Filling(cutsLongTexts ? room : share);
  const head = filling.take([
    `## Review of ${inlineText(report.description)}`,
    report.complete ? `**${report.verdict}**` : `> [!WARNING]\n> **${report.verdict}**`,
    ...[report.trouble, report.summary].flatMap((text) =>
      text ? shortened(share, (cutWords) => blockText(cutWords(text))) : [],
    ),
  ]);
  const texts = filling.take(entries.map((entry) => shortened(share, (cutWords) => findingText(entry, cutWords))));
  const textsWhere = (located: boolean): string[] => texts.filter((_, index) => entries[index]?.located === located);
  const omitted = entries.slice(texts.length);
  const omissions = omitted.length > 0 ? [tally(omitted)] : [];
  const list = (heading: string, noun: string, lines: string[]): string | false => {
    const taken = filling.take(lines);
    if (taken.length < lines.length) omissions.push(count(lines.length - taken.length, noun));
    return taken.length > 0 && `### ${heading}\n\n${taken.join('\n')}`;
  };
  const skipped = skippedLines(report, ({ file, reason }) => `${codeSpan(file)}: ${inlineText(reason)}`);
  const body = paragraphs(
    ...head,
    ...textsWhere(true),
    textsWhere(false).length > 0 && '### Unlocated\n\nThis code was not found in the reviewed version.',
    ...textsWhere(false),
    list(
      'Refuted, so not gated',
      'refuted finding',
      refuted.map((entry) => briefLine(entry, refutation(entry))),
    ),
    list(
      'Gone since the last review',
      'earlier finding',
      gone.map((entry) => briefLine(entry)),
    ),
    list(
      `Skipped: ${count(report.skipped.length, 'file')}`,
      'skipped file',
      skipped.map((line) => `- ${line}`),
    ),
  );
  const what = omissions.length > 0 ? omissions.join(', ') : 'the ends of long texts';
  const whole = runId ? `\`cli-agents runs show ${runId} --json\`` : '`--json`';
  return paragraphs(body, cutsLongTexts && `**Left out for lack of room:** ${what}. All of it is in ${whole}.`);
}

/** The verdict comes first, then the findings from the worst down for as long as there is room. */
export function renderMarkdown(report: Report, { room = COMMENT_ROOM }: { room?: Room } = {}): string {
  const whole = compose(report, room, false);
  return room.sizeOf(whole) <= room.amount ? whole : compose(report, room, true);
}
