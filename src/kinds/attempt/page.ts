import { count, withoutControls } from '../../core/text';
import { codeBlock } from '../../page/code';
import { fileDiff, lineCounts } from '../../page/diff';
import { type Content, type Html, html, joined } from '../../page/html';
import { markdown } from '../../page/markdown';
import type { Page } from '../../page/page';
import { badge, bullets, byline, card, folded, notice, result, section, sideBySide } from '../../page/parts';
import { filesOfPatch } from '../../page/patch';
import { withheldFiles } from '../../page/withheld';
import { currentCalls } from '../../runs/run';
import { redactorFor } from '../../secrets/redactor';
import { dealLabels, withoutKey } from '../shared/labels';
import { failureNotice, headedBy, labelKey, modelOf, realNames, speaker } from '../shared/page';
import { isSynthesis } from '../shared/steps';
import { type AttemptRun, bentNotes, notes } from './report';
import type { Check, Round, Work } from './saved';
import { hasPatch } from './seat';
import { bentWords } from './standing';
import { latestRound, summarize, verdictOf } from './summary';
import { lastLines } from './work-copy';

const OPEN_FILES = 8;
const CHECK_LINES = 60;
const LONG_ACCOUNT = 1200;

function checkOutput(lead: string, check: Check, isOpen: boolean): Html {
  const output = withoutControls(check.output).trimEnd();
  const end = lastLines(output, CHECK_LINES);
  const summary = `${lead} ${verdictOf(check)}${check.exitCode ? ` with exit ${check.exitCode}` : ''}`;
  return output
    ? folded(summary, codeBlock(end === output ? end : `[…]\n${end}`), isOpen)
    : byline(`${summary}, and printed nothing.`);
}

function patch({ job }: AttemptRun, { changes }: Round): Content {
  const files = filesOfPatch(changes, withheldFiles(job.hide, job.start.root), redactorFor(job));
  return files.map((file, index) => fileDiff(file, { isOpen: index < OPEN_FILES }));
}

function seatCard(run: AttemptRun, work: Work, winnerMark: string): Html {
  const { job, state } = run;
  const { seat, error } = work;
  const round = latestRound(work);
  const { status, files, additions, deletions, check, passesOnlyWithChanged: bentBy } = summarize(job, work);
  const marks = [
    seat === state.winner && badge(winnerMark, 'info'),
    bentBy ? badge('passed if changed', 'warn') : check && badge(`check ${check}`, check === 'passed' ? 'good' : 'bad'),
    status !== 'ok' &&
      badge(status === 'running' && state.status === 'running' ? 'still working' : 'unfinished', 'warn'),
  ];
  const account = markdown(round?.account);
  return card(
    joined([seat, ...marks], ' '),
    byline(
      modelOf(job, state.calls, seat),
      files.length > 0 ? [count(files.length, 'file'), ' ', lineCounts(additions, deletions)] : 'no patch',
    ),
    bentBy && notice('bad', withoutControls(`It ${bentWords(bentBy)}.`)),
    error && failureNotice('It did not finish.', error),
    (round?.account.length ?? 0) > LONG_ACCOUNT ? folded('What it says of its work', account) : account,
    hasPatch(round) && patch(run, round),
    bentBy &&
      checkOutput(
        'With those files as they were, the check',
        { passed: false, output: round?.check?.bentOutput ?? '' },
        true,
      ),
    round?.check && checkOutput('The check', round.check, !round.check.passed),
  );
}

/** The winner's comes first. */
export function patchesSection(run: AttemptRun, winnerMark: string): Html | false {
  const { job, state } = run;
  const work = (state.work ?? []).toSorted((a, b) => Number(b.seat === state.winner) - Number(a.seat === state.winner));
  return (
    work.length > 0 &&
    section(
      work.length > 1 ? 'Patches' : 'Patch',
      byline(job.check === null ? 'No check was run.' : html`Checked with <code>${job.check}</code>`),
      state.untouched && checkOutput('Without any patch, the check', state.untouched, false),
      sideBySide(
        work.map((each) => seatCard(run, each, winnerMark)),
        'wide',
      ),
    )
  );
}

/** The reason for the choice, with seats' names for the labels that a judge saw. */
export function reasonFor(run: AttemptRun, reason: string): Content {
  const labels = dealLabels(run.job);
  const judge = currentCalls(run).findLast(isSynthesis);
  return [
    markdown(withoutKey(reason, run.job), realNames(labels, run.job.task)),
    judge && !judge.error && byline(`Judged by ${speaker(judge)}`, labelKey(labels)),
  ];
}

export function attemptPage(run: AttemptRun): Page {
  const { answer, winner } = run.state;
  const verdict = winner ? `Recommended: the patch of ${winner}` : 'No patch is recommended';
  return {
    ...headedBy(run.job.task),
    body: html`${[
      answer !== null &&
        result(
          'Result',
          bentNotes(run).map((note) => notice('bad', withoutControls(note))),
          html`<p class="verdict">${verdict}</p>`,
          // With a winner, the first paragraph names it.
          reasonFor(run, winner ? answer.split('\n\n').slice(1).join('\n\n') : answer),
          bullets(notes(run).map(withoutControls)),
        ),
      patchesSection(run, 'recommended'),
    ]}`,
  };
}
