// A review's outcome in a few sentences, all in our own words.
import type { RunStatus } from '../../../core/result';
import { count } from '../../../core/text';
import type { Finding } from '../findings/finding';
import { blockingFindings, countsForGate, stands } from '../gate';
import type { ReviewJob, ReviewResult } from '../saved';
import { SEVERITIES } from '../severity';

const INCOMPLETE: Record<Exclude<RunStatus, 'ok'>, string> = {
  partial: 'The review is incomplete',
  failed: 'The review failed',
  timeout: 'The review timed out',
  cancelled: 'The review was cancelled',
  running: 'The review is still running',
};

export function tally(findings: Finding[]): string {
  const bySeverity = SEVERITIES.flatMap((severity) => {
    const amount = findings.filter((finding) => finding.severity === severity).length;
    return amount ? `${amount} ${severity}` : [];
  });
  return `${count(findings.length, 'finding')} (${bySeverity.join(', ')})`;
}

function describeOutcome({ review }: ReviewJob, result: ReviewResult): string {
  const { status } = result;
  const findings = result.findings.filter(stands);
  const blocking = blockingFindings(review, result).length;
  const gate = blocking ? ` The gate fails: ${blocking} at or above ${review.failOn}.` : '';
  if (status !== 'ok') {
    return `${INCOMPLETE[status]}${findings.length ? `, with ${tally(findings)} so far` : ', so it does not clear the change'}.${gate}`;
  }
  const none = findings.every((finding) => countsForGate(finding, review)) ? 'None' : 'None that counts';
  if (findings.length)
    return `${tally(findings)}.${gate || (review.failOn ? ` ${none} is at or above ${review.failOn}.` : '')}`;
  if (review.snapshots.length || review.parts.length) return 'No findings.';
  return `Nothing to review: ${review.skipped.length ? 'every changed file is skipped' : 'the change is empty'}.`;
}

export function describeVerdict(job: ReviewJob, result: ReviewResult): string {
  const { findings, gone = [], outside = [] } = result;
  const leftOut = outside.filter(stands).length;
  const amount = (holds: (finding: Finding) => unknown): number => findings.filter(holds).length;
  const [refuted, dismissed] = [
    amount((each) => each.verdict === 'refuted' && !each.dismissed),
    amount((each) => each.dismissed),
  ];
  const aside = [refuted && `${refuted} refuted`, dismissed && `${dismissed} dismissed`].filter(Boolean).join(' and ');
  const [fresh, open] = ['new', 'open'].map((state) => amount((each) => stands(each) && each.state === state));
  return [
    describeOutcome(job, result),
    job.review.earlier &&
      result.status !== 'running' &&
      `Since the last review: ${fresh} new, ${open} still open, ${gone.filter(stands).length} gone.`,
    leftOut && `Outside this review, so not looked at: ${count(leftOut, 'earlier finding')}.`,
    aside && `Set aside: ${aside}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Null without a gate, and for a review that is not whole and has not failed it either. */
export function gateOf({ review }: ReviewJob, result: ReviewResult): 'passed' | 'failed' | null {
  if (blockingFindings(review, result).length > 0) return 'failed';
  return review.failOn !== null && result.status === 'ok' ? 'passed' : null;
}

/** What people have dismissed or restored since the review ended, and what its gate would make of that. */
export function describeSequel(job: ReviewJob, result: ReviewResult, now: Finding[]): string | null {
  const before = new Set(result.findings.flatMap(({ number, dismissed }) => (dismissed ? number : [])));
  const changed = (verb: string, isDismissed: boolean): string | false => {
    const numbers = now.flatMap(({ number, dismissed = false }) =>
      dismissed === isDismissed && before.has(number) !== isDismissed ? (number ?? []) : [],
    );
    const [noun, was] = numbers.length > 1 ? ['findings', 'were'] : ['finding', 'was'];
    return numbers.length > 0 && `${noun} ${numbers.join(', ')} ${was} ${verb}`;
  };
  const events = [changed('dismissed', true), changed('restored', false)].filter(Boolean).join(' and ');
  if (!events) return null;
  const [then, gate] = [gateOf(job, result), gateOf(job, { ...result, findings: now })];
  const effect = gate && `The gate would ${gate === then ? 'still' : 'now'} ${gate === 'passed' ? 'pass' : 'fail'}.`;
  return [`After this review, ${events}.`, effect].filter(Boolean).join(' ');
}
