import { count, oneLine, paragraphs, quotedPath, withoutControls } from '../../../core/text';
import type { Span } from '../findings/find-quote';
import { type Account, type Finding, isSelfVerified } from '../findings/finding';
import { accountsOf, findingId } from '../findings/identity';
import { type NumberedFinding, withNumbers } from '../findings/numbers';
import { countsForGate, stands } from '../gate';
import type { ReviewJob, ReviewResult, ReviewSpec, SkippedFile, Snapshot } from '../saved';
import { SEVERITIES } from '../severity';
import { codeExcerpt, type ExcerptLine } from './excerpt';
import { describeSequel, describeVerdict, gateOf } from './verdict';

export interface ReportedFinding extends Finding {
  id: string;
  /** The file's exact name, for a program. `file` is safe to show. */
  path: string | null;
  excerpt: ExcerptLine[];
  /** `file` is one that the change touches, whether or not the line was found. */
  inChange: boolean;
  /** The lines around it that a pull request's diff shows, if it shows any of its own. */
  shown: Span | undefined;
  /** What the other seats said, where it is not the same. */
  others: Account[];
  /** Such as `confirmed by codex`, in our own words. */
  remarks: string[];
  /** The one of them that gives the verdict. */
  ruling: string | undefined;
  /** Why it is dismissed, where that is known. */
  dismissal?: string;
}

export type NumberedEntry = ReportedFinding & { number: number };

/** What every format says, with no control sequence left in it. */
export interface Report {
  description: string;
  isPlan: boolean;
  /** The outcome in one sentence, all in our own words. */
  verdict: string;
  /** As the review ended. What was dismissed later is in the verdict, and does not change this. */
  gate: 'passed' | 'failed' | null;
  complete: boolean;
  /** The cause and the remedy, for a review that is not complete. */
  trouble: string | null;
  summary: string | null;
  /** Those that stand, worst first. */
  entries: NumberedEntry[];
  /** With the dismissed and the refuted. */
  all: NumberedEntry[];
  refuted: NumberedEntry[];
  /** Each with the code that was faulted, and the place that it had then. */
  gone: ReportedFinding[];
  runId: string | null;
  /** The reviewed commit, if it is one. */
  commit: string | undefined;
  /** Some formats need a file for every finding. */
  firstFile: string;
  skipped: SkippedFile[];
}

const MAX_SKIPPED_SHOWN = 30;

const prose = (text: string): string => withoutControls(text.replace(/\r\n?|[\u2028\u2029]/g, '\n')).trim();
const singleLine = (text: string): string => oneLine(prose(text), 1000);
const pathText = (path: string): string => withoutControls(quotedPath(path)).replace(/[\u2028\u2029]/g, ' ');

function ratingsOf(finding: Finding): string | false {
  const accounts = accountsOf(finding);
  const ratings = SEVERITIES.flatMap((severity) => {
    const seats = new Set(accounts.filter((each) => each.severity === severity).map(({ seat }) => singleLine(seat)));
    return seats.size > 0 ? `${severity} by ${[...seats].join(' and ')}` : [];
  });
  return ratings.length > 1 && `rated ${ratings.join(', ')}`;
}

function rulingOn(finding: Finding): string | undefined {
  const { verdict, verifiedBy, milder } = finding;
  if (!verdict || !verifiedBy) return verdict && 'not confirmed';
  return [
    `${verdict === 'unsure' ? 'not confirmed' : verdict} by ${singleLine(verifiedBy)}`,
    isSelfVerified(finding) && ' (its own finding)',
    milder && `, which would rate it only ${milder}`,
  ]
    .filter(Boolean)
    .join('');
}

function remarksOn(finding: Finding, review: ReviewSpec): string[] {
  const { state, excluded } = finding;
  return [
    ratingsOf(finding),
    review.earlier && stands(finding) && (state === 'open' ? 'still open' : state),
    rulingOn(finding),
    finding.dismissed && 'dismissed',
    excluded && 'in an excluded file, so not gated',
    stands(finding) &&
      !excluded &&
      !countsForGate(finding, review) &&
      `fewer than ${review.minSeats} seats, so not gated`,
  ].flatMap((remark) => remark || []);
}

const tidyAccount = ({ seat, severity, title, explanation, suggestion }: Account): Account => ({
  seat: singleLine(seat),
  severity,
  title: singleLine(title) || 'Untitled',
  explanation: prose(explanation),
  suggestion: suggestion && prose(suggestion),
});

function toEntry(finding: Finding, review: ReviewSpec, snapshot: Snapshot | undefined): ReportedFinding {
  const [first, ...rest] = accountsOf(finding).map(tidyAccount);
  const { line, endLine, replacement } = finding;
  const suggestion = finding.suggestion && prose(finding.suggestion);
  const others = rest
    .map((account) => ({ ...account, suggestion: account.suggestion === suggestion ? null : account.suggestion }))
    .filter(
      (account) => account.suggestion || account.title !== first?.title || account.explanation !== first.explanation,
    );
  const isShown = (span: Span): boolean => line !== null && span.line <= (endLine ?? line) && line <= span.endLine;
  const code = replacement?.replaceAll('\r\n', '\n');
  return {
    ...finding,
    id: findingId(finding),
    title: singleLine(finding.title) || 'Untitled',
    explanation: first?.explanation ?? '',
    suggestion,
    // Code that hides something from its reader is not offered.
    replacement: code && withoutControls(code) === code ? code : null,
    reason: finding.reason && prose(finding.reason),
    path: finding.file,
    file: finding.file && pathText(finding.file),
    seats: finding.seats.map(singleLine),
    excerpt: codeExcerpt(finding, snapshot),
    inChange: snapshot !== undefined,
    shown: finding.located && !review.asked?.whole ? snapshot?.shown?.find(isShown) : undefined,
    others,
    remarks: remarksOn(finding, review),
    ruling: rulingOn(finding),
  };
}

/** `given` stand in for the result's own findings, as if the review had ended with them. */
export function buildReport(job: ReviewJob, result: ReviewResult, given?: NumberedFinding[]): Report {
  const { status, error, answer, skipped = [], gone = [] } = result;
  const ended = { ...result, findings: given ?? withNumbers(result.findings) };
  const reasons = result.dismissedNow && new Map(result.dismissedNow.map(({ number, reason }) => [number, reason]));
  const findings = ended.findings.map((each) => (reasons ? { ...each, dismissed: reasons.has(each.number) } : each));
  const { version, snapshots } = job.review;
  const byPath = new Map(snapshots.map((snapshot) => [snapshot.path, snapshot]));
  const entryOf = (finding: Finding): ReportedFinding => toEntry(finding, job.review, byPath.get(finding.file ?? ''));
  const all = findings.map((finding) => ({
    ...entryOf(finding),
    number: finding.number,
    dismissal: singleLine(reasons?.get(finding.number) ?? '') || undefined,
  }));
  return {
    description: singleLine(job.review.description),
    isPlan: job.review.asked?.plan !== undefined,
    verdict: [describeVerdict(job, ended), describeSequel(job, ended, findings)].filter(Boolean).join(' '),
    gate: gateOf(job, ended),
    complete: status === 'ok',
    trouble: error && `${singleLine(error.message)}\n${singleLine(error.hint)}`,
    summary: answer && prose(answer),
    entries: all.filter(stands),
    all,
    refuted: all.filter(({ verdict, dismissed }) => verdict === 'refuted' && !dismissed),
    gone: gone
      .filter(stands)
      .map((finding) => ({ ...entryOf(finding), excerpt: codeExcerpt(finding, undefined), remarks: [] })),
    runId: result.id,
    commit: version.kind === 'commit' ? version.id : undefined,
    firstFile: (snapshots.find(({ stretches }) => stretches.length > 0) ?? snapshots[0])?.path ?? '.',
    skipped: skipped.map(({ file, reason }) => ({ file: pathText(file), reason: singleLine(reason) })),
  };
}

/** `file:line`, as far as either is known. */
export const formatPlace = ({ file, line }: Pick<Finding, 'file' | 'line'>): string | null =>
  file && (line === null ? file : `${file}:${line}`);

/** Who refuted it, and why. */
export const refutation = ({ ruling, reason }: ReportedFinding): string => [ruling, reason].filter(Boolean).join(': ');

/** Thousands of excluded files would bury the findings. `--json` lists them all. */
export function skippedLines({ skipped }: Report, format: (file: SkippedFile) => string): string[] {
  const rest = skipped.length - MAX_SKIPPED_SHOWN;
  return [...skipped.slice(0, MAX_SKIPPED_SHOWN).map(format), ...(rest > 0 ? [`and ${count(rest, 'more file')}`] : [])];
}

/** For formats that give a finding one plain message. */
export function messageFor(entry: ReportedFinding): string {
  const claimed = formatPlace(entry) ? ` The reviewer named ${formatPlace(entry)}.` : '';
  return [
    entry.explanation,
    entry.suggestion && `Suggestion: ${entry.suggestion}`,
    ...entry.others.map(({ seat, title, explanation, suggestion }) =>
      paragraphs(`As ${seat} put it: ${title}`, explanation, suggestion && `Suggestion: ${suggestion}`),
    ),
    entry.reason && `Verifier: ${entry.reason}`,
    !entry.located && `Unlocated: the code was not found in the reviewed version.${claimed}`,
    `Found by ${[entry.seats.join(', '), ...entry.remarks, `id ${entry.id}`].join('; ')}.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** For formats that need a file and a line for every finding. */
export function somePlace(
  { located, inChange, path: file, line, endLine }: ReportedFinding,
  { firstFile }: Report,
): Span & { file: string } {
  if (located && file && line) return { file, line, endLine: endLine ?? line };
  return { file: file && inChange ? file : firstFile, line: 1, endLine: 1 };
}

/** Escaped, so that a CI log shows the report without acting on it, and nothing needs to alter it. */
export const jsonReport = (value: unknown): string => JSON.stringify(value, null, 2).replaceAll('##[', '##\\u005b');
