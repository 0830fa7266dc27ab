import { join, relative } from 'node:path';
import type { Paint } from '../../../core/format';
import { paragraphs } from '../../../core/text';
import { describeDirectory } from '../../../files/paths';
import { toResult } from '../../../runs/run';
import { redactorFor } from '../../../secrets/redactor';
import { EMPTY_REVIEW } from '../empty-result';
import type { NumberedFinding } from '../findings/numbers';
import type { ReviewFormat, ReviewJob, ReviewResult } from '../saved';
import type { ReviewRun } from '../second-look/plan';
import { renderGithub } from './github';
import { renderGithubReview } from './github-review';
import { renderGitlab } from './gitlab';
import { renderForTriage, renderList } from './list';
import type { Room } from './markdown';
import { renderMarkdown } from './markdown';
import { renderRdjson } from './rdjson';
import { buildReport, type Report } from './report';
import { renderSarif } from './sarif';
import { findingText, renderText, type TextStyle } from './text';

export type { Paint };

export interface ReportOptions {
  /** Defaults to the job's. */
  format?: ReviewFormat;
  paint?: Paint;
  width?: number;
  room?: Room;
  /** The text ends with a list and the next commands, and may be only that. */
  triage?: boolean;
  /** In place of the result's, with the numbers that they had there. */
  findings?: NumberedFinding[];
}

const RENDERERS: Record<ReviewFormat, (report: Report, style: TextStyle & { room?: Room }) => string> = {
  text: renderText,
  markdown: renderMarkdown,
  github: renderGithub,
  'github-review': renderGithubReview,
  sarif: renderSarif,
  rdjson: renderRdjson,
  gitlab: renderGitlab,
};

const NO_PAINT: Paint = { bold: String, dim: String, red: String, yellow: String, green: String, cyan: String };

function openableFrom(root: string, path: string): string {
  const absolute = join(root, path);
  if (describeDirectory() === '.') return absolute;
  const nearby = relative(describeDirectory(), absolute);
  return nearby.length < absolute.length ? nearby : absolute;
}

const styleFor = ({ review }: ReviewJob, { paint = NO_PAINT, width }: ReportOptions): TextStyle => ({
  paint,
  width,
  openable: (path) => openableFrom(review.root, path),
});

function maskedReport(job: ReviewJob, result: ReviewResult, findings: NumberedFinding[] | undefined): Report {
  const redactor = redactorFor(job);
  return buildReport(job, redactor.contents(result), redactor.contents(findings));
}

/** The report, with a final newline. It reads no file, so a saved run always gives the same one. */
export function renderReport(job: ReviewJob, result: ReviewResult, options: ReportOptions = {}): string {
  const { format = job.review.format, room, triage, findings } = options;
  const render: (typeof RENDERERS)[ReviewFormat] = triage && format === 'text' ? renderForTriage : RENDERERS[format];
  // A format for a CI service records what the gate saw.
  const shown = format === 'text' || format === 'markdown' ? result : { ...result, dismissedNow: undefined };
  return `${render(maskedReport(job, shown, findings), { ...styleFor(job, options), room })}\n`;
}

/** Those picked, in full, or else the list of all. */
export function renderFindings(
  run: ReviewRun,
  findings: NumberedFinding[],
  picked: NumberedFinding[] | undefined,
  options: ReportOptions,
): string {
  const report = maskedReport(run.job, toResult(run, EMPTY_REVIEW), picked ?? findings);
  const style = styleFor(run.job, options);
  return `${picked ? paragraphs(...report.all.map((entry) => findingText(entry, style))) : renderList(report, style)}\n`;
}
