import { count, oneLine, paragraphs, withFinalNewline } from '../../core/text';
import { block, commands, notes, seatSections } from '../attempt/report';
import { ending } from '../attempt/summary';
import { lastLines } from '../attempt/work-copy';
import type { Screen } from '../kind';
import { quoteMarkdown } from '../shared/quote';
import { isOpen } from './outcomes';
import { asAttempt, type FixFinding, type FixRun } from './saved';

function outcomeLines({ number, outcome, severity, file, line, title, state, declined }: FixFinding): string[] {
  const place = file === null ? '' : `${oneLine(file, 200)}${line === null ? '' : `:${line}`}  `;
  const words = `${place}${oneLine(title, 200)}${state === 'new' ? ' (brought in by the patch)' : ''}`;
  return [
    `${String(number).padStart(2)}  ${(outcome ?? 'open').padEnd(5)}  ${severity.padEnd(8)}  ${words}`,
    ...(declined ? [`    Declined: ${oneLine(declined, 1000)}`] : []),
  ];
}

function overview(run: FixRun): string {
  const { findings = [], attempts, winner, answer } = run.state;
  const patch = attempts?.find(({ seat }) => seat === winner);
  return paragraphs(
    findings.flatMap(outcomeLines).join('\n'),
    [
      answer,
      patch &&
        `The patch of ${patch.seat}: ${count(patch.files.length, 'file')}, +${patch.additions} -${patch.deletions}.`,
      patch?.check === 'failed' && `The check ended: ${oneLine(lastLines(patch.checkOutput ?? '', 2), 200)}`,
      ...notes({ ...run, job: asAttempt(run.job) }),
    ]
      .filter(Boolean)
      .join('\n'),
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
  if (overview(run)) screen.text(`${overview(run)}\n`);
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
      block(paragraphs(overview(run), nextSteps(run))),
      ...open,
      ...seatSections({ ...run, job: asAttempt(run.job) }),
    ),
  );
}
