import type { Redactor } from '../../../core/redactor';
import { count } from '../../../core/text';
import { type DiffLine, fileDiff } from '../../../page/diff';
import { createFilters, type Filters } from '../../../page/filters';
import { type Content, type Html, html } from '../../../page/html';
import { OUTCOME_STYLE } from '../../../page/outcome';
import type { Page } from '../../../page/page';
import { badge, bullets, folded, message, section } from '../../../page/parts';
import { WITHHELD, withheldFiles } from '../../../page/withheld';
import { toResult } from '../../../runs/run';
import { redactorFor } from '../../../secrets/redactor';
import { EMPTY_REVIEW } from '../empty-result';
import {
  buildReport,
  formatPlace,
  type NumberedEntry,
  type Report,
  type ReportedFinding,
  skippedLines,
} from '../report/report';
import type { ReviewJob } from '../saved';
import type { ReviewRun } from '../second-look/plan';
import { SEVERITIES } from '../severity';
import { findingCard, severityBadge } from './finding';
import { reviewResult, whatWasReviewed } from './head';
import { savedDiff, sentFiles } from './saved-diff';

/** Past this, a file without findings is only named. */
const MAX_OTHER_LINES = 20_000;
/** Past this, the browser lays out only what is in view. */
const MANY_FINDINGS = 60;
const GONE = 'This is the code that was faulted, at the place that it had then.';

interface View {
  job: ReviewJob;
  filters: Filters<NumberedEntry>;
  isWithheld(path: string): boolean;
}

function filtersFor({ seats }: ReviewJob, entries: NumberedEntry[]): Filters<NumberedEntry> {
  const severities = SEVERITIES.filter((each) => entries.some(({ severity }) => severity === each));
  const finders = new Set([...seats.map(({ name }) => name), ...entries.flatMap((entry) => entry.seats)]);
  return createFilters(
    entries,
    [
      { name: 'Severity', choices: severities, has: ({ severity }, choice) => severity === choice },
      { name: 'Found by', choices: [...finders], has: (entry, choice) => entry.seats.includes(choice) },
    ],
    'finding',
  );
}

/** Only a second look has new findings beside old ones. */
const stateMark = ({ state }: NumberedEntry, { review }: ReviewJob): Html | undefined =>
  review.earlier && state && (state === 'new' ? badge('new', 'info') : badge('still open', 'warn'));

const indexLine = (entry: NumberedEntry, { filters, job }: View): Html =>
  html`<li class="${filters.classesFor([entry])}">${severityBadge(entry)}<a href="#finding-${entry.number}">${entry.number}. ${message(entry.title)}</a>${stateMark(entry, job)}<span class="quiet">${formatPlace(entry)}</span></li>\n`;

function maskHunk(hunk: DiffLine[], redactor: Redactor): DiffLine[] {
  const texts = redactor.lines(hunk.map(({ text }) => text));
  return hunk.map((line, index) => ({ ...line, text: texts[index] ?? '' }));
}

/** The whole change, with no finding on it. */
export function changedFiles(job: ReviewJob): Content {
  const { snapshots, parts, hide, root } = job.review;
  const [sent, redactor, isWithheld] = [sentFiles(parts), redactorFor(job), withheldFiles(hide ?? job.hide, root)];
  return snapshots.map((snapshot) => {
    const { path, remarks, hunks } = savedDiff(snapshot, sent.get(snapshot.path), []);
    return isWithheld(path)
      ? fileDiff({ path, remarks: [...remarks, WITHHELD], hunks: [] }, {})
      : fileDiff({ path, remarks, hunks: hunks.map((hunk) => maskHunk(hunk, redactor)) }, {});
  });
}

/** The files with findings, that with the worst first, and then the others, folded. */
function files(located: NumberedEntry[], { job, filters, isWithheld }: View): Content {
  const { snapshots, parts, unsent = [] } = job.review;
  const [sent, redactor] = [sentFiles([...unsent, ...parts]), redactorFor(job)];
  const byPath = new Map(snapshots.map(({ path }): [string | null, NumberedEntry[]] => [path, []]));
  for (const entry of located) byPath.get(entry.path)?.push(entry);
  const rank = (path: string): number => byPath.get(path)?.[0]?.number ?? Number.MAX_SAFE_INTEGER;
  let otherLines = 0;
  return snapshots
    .toSorted((a, b) => rank(a.path) - rank(b.path))
    .map((snapshot) => {
      const own = byPath.get(snapshot.path) ?? [];
      const spans = own.map((entry) => ({ entry, line: entry.line ?? 1, endLine: entry.endLine ?? entry.line ?? 1 }));
      const { path, remarks, hunks } = savedDiff(snapshot, sent.get(snapshot.path), spans);
      if (own.length === 0) otherLines += hunks.flat().length;
      const omission = isWithheld(path)
        ? WITHHELD
        : own.length === 0 && otherLines > MAX_OTHER_LINES && 'left out, to keep the page small';
      const shown = omission ? [] : hunks.map((hunk) => maskHunk(hunk, redactor));
      const numbers = new Set(shown.flat().map(({ number }) => number));
      const notes = spans.map(({ entry, ...span }) => ({
        ...span,
        content: findingCard(entry, {
          isOnDiff: numbers.has(span.line),
          mark: stateMark(entry, job),
          isWithheld,
          classes: filters.classesFor([entry]),
        }),
      }));
      return fileDiff(
        { path, remarks: omission ? [...remarks, omission] : remarks, hunks: shown },
        { notes, isOpen: own.length > 0, classes: filters.classesFor(own) },
      );
    });
}

function findingsSection({ entries, isPlan }: Report, view: View): Html | false {
  const { job, filters, isWithheld } = view;
  if (entries.length + job.review.snapshots.length === 0) return false;
  const isInChange = ({ located, inChange }: NumberedEntry): boolean => located && inChange;
  const group = (heading: string, own: NumberedEntry[]): Html | false =>
    own.length > 0 &&
    html`<section class="${filters.classesFor(own)}"><h2>${heading}</h2>${own.map((entry) => findingCard(entry, { isWithheld, mark: stateMark(entry, job), classes: filters.classesFor([entry]) }))}</section>`;
  return section(
    entries.length > 0 ? 'Findings' : isPlan ? 'The plan' : 'The change',
    filters.controls,
    html`<div class="${entries.length > MANY_FINDINGS && 'many'}">${[
      entries.length > 1 && html`<ol class="index">${entries.map((entry) => indexLine(entry, view))}</ol>`,
      files(entries.filter(isInChange), view),
      group(
        'In files that did not change',
        entries.filter(({ located, inChange }) => located && !inChange),
      ),
      group(
        'Not found in the reviewed code',
        entries.filter(({ located }) => !located),
      ),
    ]}</div>`,
  );
}

function setAside(report: Report, { isWithheld }: View): Html | false {
  const settled = (entry: ReportedFinding, state: string, grounds?: string, anchor?: string): Html =>
    findingCard(entry, {
      isWithheld,
      isSettled: true,
      mark: badge(state, state === 'gone' ? 'good' : 'plain'),
      grounds: grounds && html`<p dir="auto">${grounds}</p>`,
      anchor,
    });
  const groups = {
    Refuted: report.refuted.map((entry) => settled(entry, 'refuted')),
    Dismissed: report.all
      .filter(({ dismissed }) => dismissed)
      .map((entry) => settled(entry, 'dismissed', entry.dismissal && `Dismissed because: ${entry.dismissal}`)),
    'Gone since the last review': report.gone.map((entry, index) =>
      settled({ ...entry, number: undefined }, 'gone', GONE, `gone-${index + 1}`),
    ),
  };
  const skipped = skippedLines(report, ({ file, reason }) => `${file} (${reason})`);
  const parts = [
    ...Object.entries(groups).map(
      ([name, cards]) =>
        cards.length > 0 && folded(`${name}: ${count(cards.length, 'finding')}`, cards, cards.length <= MANY_FINDINGS),
    ),
    skipped.length > 0 && folded(`Not reviewed: ${count(report.skipped.length, 'file')}`, bullets(skipped)),
  ];
  return parts.some(Boolean) && section('Set aside', parts);
}

export function reviewPage(run: ReviewRun): Page {
  const { job } = run;
  const { hide, root } = job.review;
  const report = buildReport(job, toResult(run, EMPTY_REVIEW));
  const view = { job, filters: filtersFor(job, report.entries), isWithheld: withheldFiles(hide ?? job.hide, root) };
  return {
    title: `Review of ${report.description}`,
    asked: whatWasReviewed(job),
    style: OUTCOME_STYLE + view.filters.style,
    body: html`${[reviewResult(report, job), findingsSection(report, view), setAside(report, view)]}`,
  };
}
