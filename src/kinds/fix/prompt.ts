import againWording from '../../../systemprompts/fix/again.txt';
import taskWording from '../../../systemprompts/fix/task.txt';
import { fence } from '../../core/fence';
import { fill, paragraphs } from '../../core/text';
import type { Check } from '../attempt/saved';
import type { FixFinding } from './saved';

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

/** `earlier` is there from the second round on. */
export function taskFor(findings: FixFinding[], earlier?: { check: Check | null }): string {
  const { tag, text } = fence([
    ...findings.map((finding) => ({ label: `finding ${finding.number}`, text: describe(finding) })),
    ...(earlier?.check?.passed === false ? [{ label: 'the output of the check', text: earlier.check.output }] : []),
  ]);
  return paragraphs(fill(taskWording, { tag }), earlier && againWording.trim(), text);
}

const DECLINED = /^[\s>*_-]{0,8}declined?(?: findings?)? (#?\d+(?:(?:,? and|,) #?\d+)*)[\s*_:.–—-]+(\S.*)$/gim;

/** By number. A fixer that declines in other words is still heard, since the report quotes it. */
export const declinedIn = (account: string): Map<number, string> =>
  new Map(
    [...account.matchAll(DECLINED)].flatMap(([, numbers = '', reason = '']) =>
      (numbers.match(/\d+/g) ?? []).map((number) => [Number(number), reason.trim()] as const),
    ),
  );
