import { join, relative } from 'node:path';
import { redactorFor } from '../../../core/redactor';
import { describeDirectory } from '../../../files/paths';
import type { ReviewFormat, ReviewJob, ReviewResult } from '../saved';
import { renderGithub } from './github';
import { renderGithubReview } from './github-review';
import { renderGitlab } from './gitlab';
import type { Room } from './markdown';
import { renderMarkdown } from './markdown';
import { renderRdjson } from './rdjson';
import { buildReport, type Report } from './report';
import { renderSarif } from './sarif';
import { type Paint, renderText, type TextStyle } from './text';

export type { Paint };

export interface ReportOptions {
  /** Defaults to the job's. */
  format?: ReviewFormat;
  paint?: Paint;
  width?: number;
  room?: Room;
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

/** The report, with a final newline. It reads no file, so a saved run always gives the same one. */
export function renderReport(job: ReviewJob, result: ReviewResult, options: ReportOptions = {}): string {
  const { format = job.review.format, paint = NO_PAINT, width, room } = options;
  const openable = (path: string): string => openableFrom(job.review.root, path);
  return `${RENDERERS[format](buildReport(job, redactorFor(job).data(result)), { paint, width, openable, room })}\n`;
}
