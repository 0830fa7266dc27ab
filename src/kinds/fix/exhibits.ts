// What the reviewers, and the next round, are shown beside a patch.
import type { Quotation } from '../../core/marks';
import { oneLine } from '../../core/text';
import { type Candidate, ending } from '../attempt/api';
import type { Check } from '../attempt/saved';
import { findingId } from '../review/api';
import type { FixFinding, FixJob, TestRun } from './saved';
import { untouchedWords } from './untouched';

const MAX_OUTPUT = 3000;

const COMPLAINT = /\b(?:error|panicked|assert\w*|failed)\b/i;

/** A pass needs only its last words, which say how much ran. A failure's cause may stand before many warnings. */
function endOf({ passed, output }: Check): string {
  const lines = output.split('\n').filter((line) => line.trim() !== '');
  const end = lines
    .splice(passed ? -5 : -40)
    .join('\n')
    .slice(-MAX_OUTPUT);
  const causes = passed ? [] : lines.filter((line) => COMPLAINT.test(line)).slice(0, 5);
  return [...causes.map((line) => oneLine(line, 200)), ...(causes.length > 0 ? ['[…]'] : []), end]
    .join('\n')
    .toWellFormed();
}

const endingOf = ({ passed, cannotStart }: Check): string =>
  cannotStart ? 'could not start' : passed ? 'passed' : 'failed';

export function checkExhibit({ check: command }: FixJob, { check }: Candidate): Quotation[] {
  if (!check) return [];
  const bent = check.bentBy ? `, but only with the patch's own edits to ${oneLine(check.bentBy.join(', '), 300)}` : '';
  const unbent =
    check.bentOutput === undefined
      ? ''
      : `\nWith those as they were, it failed:\n${endOf({ passed: false, output: check.bentOutput })}`;
  const text = `$ ${command}\nWith the patch it ${endingOf(check)}${bent}:\n${endOf(check)}${unbent}`;
  return [{ label: 'the check', text }];
}

export function exhibitsFor(
  job: FixJob,
  patch: Candidate,
  account: string,
  findings: FixFinding[],
  tests: TestRun[],
): Quotation[] {
  const ofTest = ({ command, before, after }: TestRun): Quotation => ({
    label: `the test for ${findings
      .filter(({ test }) => test?.command === command)
      .map(findingId)
      .join(', ')}`,
    text: `$ ${command}\nWith only the patch's test files it ${endingOf(before)}:\n${endOf(before)}\nWith the whole patch it ${endingOf(after)}:\n${endOf(after)}`,
  });
  const key = findings.map((finding) => `${finding.number} is ${findingId(finding)}`).join(', ');
  const words = account.trim() && `(Of its numbers, ${key}.)\n${ending(account.trim())}`;
  const unreached = findings
    .filter(({ untouched }) => untouched)
    .map((finding) => `${findingId(finding)}: the patch ${untouchedWords(finding)}.`);
  return [
    { label: "the words of the patch's author", text: words },
    ...(unreached.length > 0 ? [{ label: 'what the patch leaves as it was', text: unreached.join('\n') }] : []),
    ...checkExhibit(job, patch),
    ...tests.filter(({ command }) => findings.some(({ test }) => test?.command === command)).map(ofTest),
  ];
}

export const failingOutput = ({ test }: FixFinding, tests: TestRun[]): string | undefined => {
  const after = tests.find(({ command }) => command === test?.command)?.after;
  return after && test?.after === 'failed' ? `Its test still fails.\n$ ${test.command}\n${endOf(after)}` : undefined;
};
