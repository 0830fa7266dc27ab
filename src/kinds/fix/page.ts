import { withoutControls } from '../../core/text';
import { type Content, html } from '../../page/html';
import { markdown } from '../../page/markdown';
import type { Page } from '../../page/page';
import { badge, bullets, folded, notice, result, section } from '../../page/parts';
import { withheldFiles } from '../../page/withheld';
import { toResult } from '../../runs/run';
import { patchesSection, reasonFor } from '../attempt/page';
import { findingId } from '../review/api';
import { buildReport, findingCard, labelled, severityBadge } from '../review/page/api';
import { isOpen } from './outcomes';
import { describeEvidence } from './regression';
import { remarksOn } from './remarks';
import { asAttempt, type FixFinding, type FixRun } from './saved';
import { isClearedUntouched } from './untouched';

function evidenceBadge(finding: FixFinding): Content {
  if (finding.evidence === 'test') return badge('reproduced', 'good');
  return isClearedUntouched(finding) ? badge('not reproduced, code unchanged', 'warn') : badge('not reproduced');
}

function grounds(finding: FixFinding): Content {
  const { test, reasons = [] } = finding;
  const evidence = describeEvidence(finding);
  return [
    labelled('Evidence', !!evidence && html`<p>${evidence}${test ? html`: <code>${test.command}</code>` : '.'}</p>`),
    ...reasons.map(({ seat, status, reason }) => labelled(`${seat} calls it ${status}`, markdown(reason))),
  ];
}

/** An open one is given in full. A fixed one is a line that unfolds. */
function outcomes(run: FixRun, findings: FixFinding[]): Content {
  const { job, state } = run.job.reviewed;
  const isWithheld = withheldFiles(run.job.hide, run.job.start.root);
  const numbered = findings.map((each, index) => ({ ...each, id: findingId(each), number: each.number ?? index + 1 }));
  // A finding that the second look has moved no longer fits the review's snapshots, so its own quote is shown.
  const quoted = { ...job, review: { ...job.review, snapshots: [], earlier: undefined } };
  return buildReport(quoted, toResult(run, { ...state }), numbered).all.map((entry, index) => {
    const finding: FixFinding = findings[index] ?? entry;
    if (!isOpen(finding))
      return folded(
        [
          badge('fixed', 'good'),
          ' ',
          evidenceBadge(finding),
          ' ',
          severityBadge(entry),
          ` ${entry.number}. ${entry.title}`,
        ],
        findingCard(entry, { isWithheld, more: grounds(finding) }),
      );
    return findingCard(entry, {
      isWithheld,
      mark: badge(finding.state === 'new' ? 'brought in by the patch' : 'open', 'warn'),
      more: [grounds(finding), labelled('The fixer declined', markdown(finding.declined))],
    });
  });
}

export function fixPage(run: FixRun): Page {
  const { job, state } = run;
  const { answer, winner, applied, tries = [], findings = job.chosen } = state;
  const attempt = { ...run, job: asAttempt(job) };
  const { first, rest } = remarksOn(run);
  const ruling = tries[0]?.rulings?.findLast((each) => each.winner === winner);
  return {
    title: `Fix for the review of ${job.reviewed.job.review.description}`,
    body: html`${[
      answer !== null &&
        result(
          'Result',
          first && notice('bad', withoutControls(first)),
          html`<p class="verdict">${answer}</p>`,
          winner &&
            html`<p>The patch of <span class="seat">${winner}</span> was chosen${applied && ', and applied'}.</p>`,
          ruling && reasonFor(attempt, ruling.reason),
          bullets(rest.map(withoutControls)),
        ),
      findings.length > 0 && section('Findings', outcomes(run, findings)),
      patchesSection(attempt, 'chosen'),
    ]}`,
  };
}
