// The first screen of a review: what was reviewed, whether it passed, and what is worst.
import { count, oneLine } from '../../../core/text';
import { lineCounts } from '../../../page/diff';
import { type Content, type Html, html } from '../../../page/html';
import { markdown } from '../../../page/markdown';
import { outcome } from '../../../page/outcome';
import { byline, folded, plainText, result } from '../../../page/parts';
import { briefly } from '../../shared/material';
import { reviewedCommit } from '../report/origin';
import type { Report } from '../report/report';
import type { ReviewJob, ReviewSpec } from '../saved';
import { compareSeverity } from '../severity';
import { worstLine } from './finding';
import { sentFiles } from './saved-diff';

const LONG_SUMMARY = 1500;
const LONG_FOCUS = 200;

function size({ snapshots, parts, unsent = [], asked }: ReviewSpec): Content {
  if (snapshots.length === 0) return false;
  const files = sentFiles([...unsent, ...parts]);
  const lines = [...files.values()].flatMap((file) => file.lines.flat());
  const [added = 0, removed = 0] = ['+', '-'].map((wanted) => lines.filter(({ sign }) => sign === wanted).length);
  // A second look of an earlier release saved only the files that had changed again.
  const isKnown = snapshots.every(({ path }) => files.has(path));
  if (asked?.plan !== undefined) return isKnown && count(added, 'line');
  return [count(snapshots.length, 'file'), isKnown && [' ', lineCounts(added, removed)]];
}

export function whatWasReviewed({ review, seats }: ReviewJob): Html {
  const { branch, commit, hasEdits, subject } = reviewedCommit(review);
  const focus = briefly(review.focus);
  const isLong = focus.length > LONG_FOCUS;
  return html`${[
    byline(
      branch && html`Branch <code>${branch}</code>`,
      commit &&
        html`${hasEdits ? 'edits on' : 'commit'} <code>${commit}</code>${subject && html` <bdi>${subject}</bdi>`}`,
      size(review),
    ),
    byline(`By ${seats.map(({ name }) => name).join(', ')}`, !isLong && focus && `Focus: ${focus}`),
    isLong && folded(`Focus: ${oneLine(focus, 80)}`, plainText(focus)),
  ]}`;
}

function headline({ gate, complete, all, entries }: Report, { snapshots, parts }: ReviewSpec): Html {
  if (gate === 'failed') return outcome('bad', 'Gate failed');
  if (!complete) return outcome('warn', 'Not complete');
  if (all.length + snapshots.length + parts.length === 0) return outcome('plain', 'Nothing was reviewed');
  if (gate === 'passed') return outcome('good', 'Gate passed');
  return entries.length > 0 ? outcome('warn', 'Findings to look at') : outcome('good', 'Nothing is open');
}

export function reviewResult(report: Report, { review }: ReviewJob): Html {
  const summary = markdown(report.summary);
  // One that was restored keeps its late number.
  const [worst] = report.entries.toSorted((a, b) => compareSeverity(a.severity, b.severity));
  return result(
    'Result',
    headline(report, review),
    html`<p class="verdict">${report.verdict}</p>`,
    worst && worstLine('Worst', worst),
    (report.summary?.length ?? 0) > LONG_SUMMARY ? folded("The reviewers' summaries", summary) : summary,
  );
}
