import { oneLine, paragraphs, withFinalNewline } from '../../core/text';
import { wrapText } from '../../core/wrap';
import { block, commands, ending, seatSections } from '../attempt/api';
import type { Screen } from '../kind';
import { quoteMarkdown } from '../shared/quote';
import { isOpen } from './outcomes';
import { describeEvidence } from './regression';
import { remarksOn, roundLines } from './remarks';
import { asAttempt, type FixFinding, type FixRun } from './saved';

const MIN_ROOM = 20;

/** A terminal would break a long line inside a word, and hide where the next finding starts. */
function hanging(head: string, text: string, width: number | undefined): string {
  const room = (width ?? 0) - head.length;
  return head + (room < MIN_ROOM ? text : wrapText(text, room).replaceAll('\n', `\n${' '.repeat(head.length)}`));
}

function outcomeLines(finding: FixFinding, width: number | undefined): string[] {
  const { number, outcome, severity, file, line, title, state, declined, test, reasons = [] } = finding;
  const evidence = describeEvidence(finding);
  const place = file === null ? '' : `${oneLine(file, 200)}${line === null ? '' : `:${line}`}  `;
  const words = `${place}${oneLine(title, 200)}${state === 'new' ? ' (brought in by the patch)' : ''}`;
  return [
    hanging(`${String(number).padStart(2)}  ${(outcome ?? 'open').padEnd(5)}  ${severity.padEnd(8)}  `, words, width),
    ...(evidence ? [hanging('    ', test ? `${evidence}: ${oneLine(test.command, 300)}` : `${evidence}.`, width)] : []),
    ...reasons.flatMap(({ seat, status, reason }) =>
      status === 'open' ? hanging(`    ${oneLine(seat, 40)}: `, oneLine(reason, 1000), width) : [],
    ),
    ...(declined ? [hanging('    Declined: ', oneLine(declined, 1000), width)] : []),
  ];
}

function overview(run: FixRun, width?: number): string {
  const { findings = [], answer } = run.state;
  const { first, rest } = remarksOn(run);
  return paragraphs(
    first && hanging('', first, width),
    findings.flatMap((finding) => outcomeLines(finding, width)).join('\n'),
    [answer && hanging('', answer, width), ...rest].filter(Boolean).join('\n'),
  );
}

/** Where a finding is open for no stated reason, the fixer's own words may give one. */
function fixersWords({ state: { findings = [], tries = [], winner } }: FixRun): string {
  if (!findings.some((finding) => isOpen(finding) && !finding.declined)) return '';
  const words = tries.flatMap(({ work = [] }) =>
    work.flatMap(({ seat, finished }) =>
      finished?.account.trim() && (!winner || seat === winner)
        ? paragraphs(`\`${seat}\` says:`, quoteMarkdown(ending(finished.account.trim())))
        : [],
    ),
  );
  return paragraphs(...new Set(words));
}

const nextSteps = (run: FixRun): string =>
  run.state.applied ? 'The patch is applied.' : commands({ ...run, job: asAttempt(run.job) });

export async function printReport(run: FixRun, screen: Screen): Promise<void> {
  const outcomes = overview(run, (await screen.style()).width);
  if (outcomes) screen.text(`${outcomes}\n`);
  if (fixersWords(run)) {
    screen.text('\n');
    await screen.markdown(fixersWords(run));
  }
  if (nextSteps(run)) screen.text(`\n${nextSteps(run)}\n`);
}

/** Markdown, with what is left open in the reviewers' words, and each seat's patch and check. */
export function reportDocument(run: FixRun): string {
  const open = (run.state.findings ?? [])
    .filter(isOpen)
    .map(({ number, title, explanation }) =>
      paragraphs(`## Finding ${number} is open`, quoteMarkdown(paragraphs(title, explanation))),
    );
  return withFinalNewline(
    paragraphs(
      '# Fix',
      block(paragraphs(overview(run), roundLines(run).join('\n'), nextSteps(run))),
      ...open,
      ...seatSections({ ...run, job: asAttempt(run.job) }),
    ),
  );
}
