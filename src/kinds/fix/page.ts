import { withoutControls } from '../../core/text';
import { type Content, type Html, html } from '../../page/html';
import { markdown } from '../../page/markdown';
import { OUTCOME_STYLE, outcome } from '../../page/outcome';
import type { Page } from '../../page/page';
import { badge, bullets, notice, result, section } from '../../page/parts';
import { withheldFiles } from '../../page/withheld';
import { toResult } from '../../runs/run';
import { applying, patchesSection, reasonFor } from '../attempt/page';
import { compareSeverity, findingId } from '../review/api';
import { buildReport, findingCard, labelled, worstLine } from '../review/page/api';
import { isOpen } from './outcomes';
import { describeEvidence } from './regression';
import { remarksOn, roundLines, unattempted } from './remarks';
import { asAttempt, type FixFinding, type FixRun } from './saved';
import { isClearedUntouched } from './untouched';

function evidenceBadge(finding: FixFinding): Content {
  if (finding.evidence === 'test') return badge('reproduced', 'good');
  return isClearedUntouched(finding) ? badge('not reproduced, code unchanged', 'warn') : badge('not reproduced');
}

function grounds(finding: FixFinding): Content {
  const { test, reasons = [], declined } = finding;
  const evidence = describeEvidence(finding);
  return [
    !!evidence &&
      html`<p>${!isOpen(finding) && [evidenceBadge(finding), ' ']}${evidence}${test ? html`: <code>${test.command}</code>` : '.'}</p>`,
    reasons.map(({ seat, status, reason }) => labelled(`${seat} calls it ${status}`, markdown(reason))),
    labelled('The fixer declined', markdown(declined)),
  ];
}

/** A finding that the second look has moved no longer fits the review's snapshots, so its own quote is shown. */
function entriesOf(run: FixRun, findings: FixFinding[]): ReturnType<typeof buildReport>['all'] {
  const { job, state } = run.job.reviewed;
  const numbered = findings.map((each, index) => ({ ...each, id: findingId(each), number: each.number ?? index + 1 }));
  const quoted = { ...job, review: { ...job.review, snapshots: [], earlier: undefined } };
  return buildReport(quoted, toResult(run, { ...state }), numbered).all;
}

function findingsSection(run: FixRun, heading: string, findings: FixFinding[], openMark: string): Html | false {
  const isWithheld = withheldFiles(run.job.hide, run.job.start.root);
  const cards = entriesOf(run, findings).map((entry, index) => {
    const finding: FixFinding = findings[index] ?? entry;
    const mark = isOpen(finding) ? badge(openMark, 'warn') : badge('fixed', 'good');
    return findingCard(entry, { isWithheld, mark, isSettled: !isOpen(finding), grounds: grounds(finding) });
  });
  return cards.length > 0 && section(heading, cards);
}

function headline(run: FixRun, failsGate: boolean): Html {
  const { job, state } = run;
  if (failsGate) return outcome('bad', state.findings?.some(isOpen) ? 'Findings are still open' : 'Check failed');
  if (state.status !== 'ok') return outcome('warn', 'Not complete');
  if (job.chosen.length === 0) return outcome('plain', 'Nothing to fix');
  return outcome('good', unattempted(run).length > 0 ? 'The chosen findings are fixed' : 'Fixed');
}

export function fixPage(run: FixRun, failsGate: boolean): Page {
  const { job, state } = run;
  const { answer, winner, tries = [], round = 1 } = state;
  // Until the run has findings of its own, `new` is the review's word, and is not about the patch.
  const findings = state.findings ?? job.chosen.map((finding) => ({ ...finding, state: undefined }));
  const left = unattempted(run);
  const open = [...findings.filter(isOpen), ...left];
  const [worst] = entriesOf(run, open.toSorted((a, b) => compareSeverity(a.severity, b.severity)).slice(0, 1));
  const attempt = { ...run, job: asAttempt(job) };
  const { first, rest } = remarksOn(run);
  const ruling = tries[0]?.rulings?.findLast((each) => each.winner === winner);
  const reason = ruling && reasonFor(attempt, ruling.reason);
  const rounds = roundLines(run);
  return {
    title: `Fix for the review of ${job.reviewed.job.review.description}`,
    style: OUTCOME_STYLE,
    body: html`${[
      answer !== null &&
        result(
          'Result',
          headline(run, failsGate),
          html`<p class="verdict">${answer}</p>`,
          first && notice('bad', withoutControls(first)),
          worst && worstLine('Worst that is left', worst),
          winner && applying(attempt, winner),
          round === 1 && reason,
          bullets(rest.map(withoutControls)),
        ),
      findingsSection(
        run,
        'Findings to fix',
        findings.filter((each) => each.state !== 'new'),
        'open',
      ),
      findingsSection(
        run,
        'Brought in by the patch',
        findings.filter((each) => each.state === 'new'),
        'new',
      ),
      findingsSection(run, 'Not attempted', left, 'not attempted'),
      rounds.length > 0 &&
        section(
          'Rounds',
          bullets(rounds),
          round > 1 && labelled('What the judge said of round 1, before the patch changed', reason),
        ),
      patchesSection(attempt, round > 1 ? `chosen, after round ${round}` : 'chosen'),
    ]}`,
  };
}
