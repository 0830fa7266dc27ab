import { count, shellWord, withoutControls } from '../../core/text';
import { codeBlock } from '../../page/code';
import { fileDiff, lineCounts } from '../../page/diff';
import { type Content, type Html, html, joined } from '../../page/html';
import { markdown } from '../../page/markdown';
import { OUTCOME_STYLE, outcome } from '../../page/outcome';
import type { Page } from '../../page/page';
import { badge, bullets, byline, card, folded, message, notice, result, section, sideBySide } from '../../page/parts';
import { filesOfPatch } from '../../page/patch';
import { withheldFiles } from '../../page/withheld';
import { currentCalls } from '../../runs/run';
import { redactorFor } from '../../secrets/redactor';
import { dealLabels, withoutKey } from '../shared/labels';
import { failureNotice, headedBy, labelKey, modelOf, realNames, speaker } from '../shared/page';
import { isSynthesis } from '../shared/steps';
import { protectedPaths } from './cautions';
import { patchOf } from './patch';
import { type AttemptRun, bentNotes, notes } from './report';
import type { Check, Round, Work } from './saved';
import { hasPatch } from './seat';
import { bentWords } from './standing';
import { latestRound, summarize, verdictOf } from './summary';
import { lastLines } from './work-copy';

const OPEN_FILES = 8;
const CHECK_LINES = 60;
const LONG_ACCOUNT = 1200;

/** By a later `runs apply`, or by the `--apply` of a fix. */
const isApplied = ({ state }: AttemptRun, seat: string): boolean =>
  state.attempts?.some((each) => each.seat === seat && each.applied) ||
  (seat === state.winner && 'applied' in state && state.applied === true);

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

/** What speaks against a seat's patch, and then the command that applies it, unless that would refuse. */
export function applying(run: AttemptRun, seat: string): Content {
  const { id, state } = run;
  const work = state.work?.find((each) => each.seat === seat);
  const round = work ? latestRound(work) : null;
  if (!hasPatch(round)) return false;
  const { warnings, fault } = patchOf(run, seat);
  const bentBy = round.check?.bentBy;
  // A bent check has a notice of its own.
  const cautions = [...new Set([fault?.message ?? [], warnings, round.cautions ?? []].flat())].filter(
    (caution) => !bentBy || !caution.includes(bentWords(bentBy)),
  );
  const canApply =
    !fault && !state.workUnsaved && state.status !== 'running' && protectedPaths(round.changes).length === 0;
  const command = `cli-agents runs apply ${id}${seat === state.winner ? '' : ` --seat ${shellWord(seat)}`}`;
  return [
    cautions.map((caution) => notice('warn', message(withoutControls(caution)))),
    isApplied(run, seat)
      ? html`<p>${badge('applied', 'good')} This patch was applied.</p>`
      : canApply && html`<p class="command">Apply it: <code>${command}</code></p>`,
  ];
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
    applying(run, seat),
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

function headline({ state }: AttemptRun): Html {
  const chosen = state.attempts?.find(({ seat }) => seat === state.winner);
  if (!chosen) return outcome('bad', 'No winner');
  if (chosen.check === null) return outcome('warn', 'Not checked');
  return chosen.check === 'passed' && !chosen.passesOnlyWithChanged
    ? outcome('good', 'Check passed')
    : outcome('bad', 'Check failed');
}

export function attemptPage(run: AttemptRun): Page {
  const { answer, winner } = run.state;
  const verdict = winner ? `Recommended: the patch of ${winner}` : 'No patch is recommended';
  return {
    ...headedBy(run.job.task),
    style: OUTCOME_STYLE,
    body: html`${[
      answer !== null &&
        result(
          'Result',
          headline(run),
          html`<p class="verdict">${verdict}</p>`,
          bentNotes(run).map((note) => notice('bad', withoutControls(note))),
          winner && applying(run, winner),
          // With a winner, the first paragraph names it.
          reasonFor(run, winner ? answer.split('\n\n').slice(1).join('\n\n') : answer),
          bullets(notes(run).map(withoutControls)),
        ),
      patchesSection(run, 'recommended'),
    ]}`,
  };
}
