import againWording from '../../../systemprompts/fix/again.txt';
import bentWording from '../../../systemprompts/fix/bent.txt';
import brokenWording from '../../../systemprompts/fix/broken.txt';
import taskWording from '../../../systemprompts/fix/task.txt';
import testsWording from '../../../systemprompts/fix/tests.txt';
import { cutToBytes } from '../../core/bounded';
import { fence } from '../../core/fence';
import { fill, paragraphs } from '../../core/text';
import { type Candidate, patchText } from '../attempt/api';
import { checkExhibit, failingOutput } from './exhibits';
import { failsCheck, isOpen } from './outcomes';
import { asAttempt, type FixFinding, type FixJob, type TestRun } from './saved';

function describe(finding: FixFinding): string {
  const { severity, title, file, line, located, quote, explanation, suggestion, replacement } = finding;
  return paragraphs(
    `${severity}: ${title}`,
    file !== null && `In ${file}${located ? `, line ${line}` : ''}`,
    located && quote && `The code:\n${quote}`,
    explanation,
    suggestion && `Suggestion: ${suggestion}`,
    replacement && `Suggested code:\n${replacement}`,
  );
}

const MAX_EDITS_BYTES = 20_000;

const wordingFor = (tag: string, runsTests: boolean | undefined): string =>
  paragraphs(fill(taskWording, { tag }), runsTests && testsWording.trim());

export function taskFor(findings: FixFinding[], runsTests: boolean): string {
  const { tag, text } = fence(findings.map((each) => ({ label: `finding ${each.number}`, text: describe(each) })));
  return paragraphs(wordingFor(tag, runsTests), text);
}

export interface LastRound {
  findings: FixFinding[];
  patch: Candidate;
  tests: TestRun[];
  breaksCheck: boolean;
}

/** A later round is a new session, which knows only this. A declined finding is left out. */
export function taskAfter(job: FixJob, { findings, patch, tests, breaksCheck }: LastRound): string {
  const withOutcome = (finding: FixFinding): string =>
    paragraphs(
      describe(finding),
      ...(finding.reasons ?? []).map(({ status, reason }) => `A reviewer calls it ${status}: ${reason}`),
      failingOutput(finding, tests),
    );
  const quotations = findings.flatMap((finding) => {
    if (!isOpen(finding))
      return { label: `finding ${finding.number}, mended`, text: paragraphs(finding.title, finding.explanation) };
    return finding.declined ? [] : { label: `finding ${finding.number}, open`, text: withOutcome(finding) };
  });
  const { tag, text } = fence([
    ...quotations,
    { label: 'the edits so far', text: cutToBytes(patchText(asAttempt(job), patch.changes), MAX_EDITS_BYTES) },
    ...(failsCheck(patch) ? checkExhibit(job, patch) : []),
  ]);
  return paragraphs(
    wordingFor(tag, job.runsTests),
    againWording.trim(),
    breaksCheck && brokenWording.trim(),
    patch.check?.bentBy && bentWording.trim(),
    text,
  );
}
