import { alignColumns, formatDuration, formatTokens, totalUsage } from '../../core/format';
import { backticksFor, oneLine, paragraphs, shellWord, withFinalNewline } from '../../core/text';
import type { Run } from '../../runs/run';
import type { Screen } from '../kind';
import { briefly } from '../shared/material';
import { quoteMarkdown } from '../shared/quote';
import { BUILD_HINT } from './hindrance';
import { patchText } from './masks';
import type { AttemptFields, AttemptJob } from './saved';
import { hasPatch } from './seat';
import { bentWords } from './standing';
import { ending, latestRound, verdictOf } from './summary';
import { lastLines } from './work-copy';

export type AttemptRun = Run<AttemptJob, AttemptFields>;

const HEADER = ['SEAT', 'FILES', 'LINES', 'CHECK', 'TIME', 'TOKENS'];

function rows({ state }: AttemptRun): string[][] {
  return (state.attempts ?? []).map(({ seat, status, files, additions, deletions, check, passesOnlyWithChanged }) => {
    const calls = state.calls.filter((call) => call.seat === seat && call.step === 'attempt');
    const unchecked =
      status === 'ok' ? '-' : status === 'running' && state.status === 'running' ? 'running' : 'unfinished';
    return [
      seat,
      String(files.length),
      `+${additions} -${deletions}`,
      passesOnlyWithChanged ? 'passed if changed' : (check ?? unchecked),
      formatDuration(calls.reduce((sum, { durationMs }) => sum + durationMs, 0)),
      formatTokens(totalUsage(calls))?.replace(' tokens', '') ?? '-',
    ];
  });
}

const table = (run: AttemptRun): string => alignColumns([HEADER, ...rows(run)]).join('\n');

/** These stand before all else. */
export const bentNotes = ({ state }: AttemptRun): string[] =>
  (state.attempts ?? []).flatMap(({ seat, passesOnlyWithChanged: files }) =>
    files ? `The patch of ${seat} ${bentWords(files)}.` : [],
  );

function beforeNotes({ checkBefore, attempts = [], winner }: AttemptRun['state']): string[] {
  if (checkBefore !== 'passed') return checkBefore ? ['Without any patch, the check failed.'] : [];
  const broken = attempts.filter(({ check }) => check === 'failed');
  const passes = attempts.some(
    ({ seat, check, passesOnlyWithChanged }) =>
      check === 'passed' && !passesOnlyWithChanged && (!winner || seat === winner),
  );
  return [
    ...(passes ? ['Without any patch, the check passed too, so passing shows only that a patch breaks nothing.'] : []),
    ...broken.map(({ seat }) => `The patch of ${seat} breaks a check that passed before.`),
    ...(passes || broken.length > 0 ? [] : ['Without any patch, the check passed.']),
  ];
}

export function notes({ state }: AttemptRun): string[] {
  const checks = state.winner ? [] : (state.work ?? []).map((work) => latestRound(work)?.check);
  const lacked = new Set(checks.flatMap((check) => (check?.passed ? [] : (check?.oldBuilds ?? []))));
  return [
    ...(state.attempts ?? []).flatMap(({ seat, applied }) =>
      applied ? `The patch of ${seat} was applied later.` : [],
    ),
    ...beforeNotes(state),
    ...(state.winner ? [] : (state.attempts ?? [])).flatMap(({ seat, check, checkOutput }) =>
      check === 'failed' ? `The check of ${seat} ended: ${oneLine(lastLines(checkOutput ?? '', 2), 200)}` : [],
    ),
    ...(lacked.size > 0
      ? [`Checks ran without the old build in ${oneLine([...lacked].join(', '), 200)}. ${BUILD_HINT}`]
      : []),
    ...(state.attempts ?? []).flatMap(({ seat, editedTests: tests }) =>
      tests.length > 0 ? `${seat} edits or deletes tests: ${oneLine(tests.join(', '), 300)}` : [],
    ),
  ];
}

export function commands({ id, state }: AttemptRun): string {
  if (state.workUnsaved) return '';
  const patched = state.attempts?.find(({ files }) => files.length > 0);
  if (state.winner) return `Read it:   cli-agents runs diff ${id}\nApply it:  cli-agents runs apply ${id}`;
  return patched ? `Read a patch:  cli-agents runs diff ${id} --seat ${shellWord(patched.seat)}` : '';
}

export const block = (text: string, language = ''): string => {
  const ticks = backticksFor(text, 3);
  return `${ticks}${language}\n${withFinalNewline(text)}${ticks}`;
};

const overview = (run: AttemptRun): string => paragraphs(bentNotes(run).join('\n'), table(run), notes(run).join('\n'));

/** The author knows best what it guessed, and what it could not verify. */
function closingWords({ state }: AttemptRun): string {
  const account = state.work?.find(({ seat }) => seat === state.winner)?.finished?.account.trim();
  if (!account) return '';
  const words = ending(account);
  const rest = words !== account && `\`cli-agents runs show\` has all of it.`;
  return paragraphs(`\`${state.winner}\` says of its patch:`, quoteMarkdown(words), rest);
}

export async function printReport(run: AttemptRun, screen: Screen): Promise<void> {
  if (!run.state.attempts?.length) return;
  screen.text(`${overview(run)}\n\n`);
  if (run.state.answer !== null) await screen.markdown(run.state.answer);
  if (closingWords(run)) {
    screen.text('\n');
    await screen.markdown(closingWords(run));
  }
  if (commands(run)) screen.text(`${run.state.answer === null ? '' : '\n'}${commands(run)}\n`);
}

/** Markdown, with each seat's words, patch and check. */
export function seatSections(run: AttemptRun): string[] {
  return (run.state.work ?? []).map((work) => {
    const round = latestRound(work);
    return paragraphs(
      `## ${work.seat}`,
      work.error && quoteMarkdown(`It did not finish: ${work.error.message}`),
      round?.account && quoteMarkdown(round.account),
      hasPatch(round) && block(patchText(run.job, round.changes), 'diff'),
      round?.check?.bentBy &&
        `It ${bentWords(round.check.bentBy)}:\n\n${block(lastLines(round.check.bentOutput ?? '', 40))}`,
      round?.check && `The check ${verdictOf(round.check)}:\n\n${block(lastLines(round.check.output, 40))}`,
    );
  });
}

export function reportDocument(run: AttemptRun): string {
  const { answer } = run.state;
  return withFinalNewline(
    paragraphs(
      '# Attempt',
      quoteMarkdown(briefly(run.job.task)),
      block(overview(run)),
      answer && quoteMarkdown(answer),
      commands(run) && block(commands(run)),
      ...seatSections(run),
    ),
  );
}
