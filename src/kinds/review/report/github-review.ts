import type { JsonObject } from '../../../core/json';
import { backticksFor, paragraphs } from '../../../core/text';
import type { Span } from '../findings/find-quote';
import { byline, COMMENT_ROOM, findingWords, renderMarkdown, severityName, shortened } from './markdown';
import { codeBlock, inlineText } from './markdown-escape';
import type { Report, ReportedFinding } from './report';
import { jsonReport } from './report';
import { withoutOverlaps } from './suggestions';

/** A suggestion replaces exactly the lines of its comment, so the diff must show them all. */
function canSuggest({ replacement, line, endLine, shown }: ReportedFinding): boolean {
  if (!replacement || !shown || line === null || endLine === null) return false;
  return shown.line <= line && endLine <= shown.endLine && replacement.length < COMMENT_ROOM.amount / 4;
}

function toComment(entry: ReportedFinding, shown: Span, suggests: boolean): JsonObject {
  const [line, endLine] = [
    Math.max(entry.line ?? 0, shown.line),
    Math.min(entry.endLine ?? entry.line ?? 0, shown.endLine),
  ];
  const { replacement } = entry;
  const body = shortened(COMMENT_ROOM, (cutWords) =>
    paragraphs(
      `**${severityName(entry)}:** ${inlineText(entry.title)}`,
      findingWords(entry, cutWords),
      replacement && suggests
        ? `${backticksFor(replacement, 3)}suggestion\n${replacement}\n${backticksFor(replacement, 3)}`
        : replacement && codeBlock(cutWords(replacement)),
      `Found ${byline(entry)}`,
    ),
  );
  return {
    path: entry.path,
    ...(line < endLine && { start_line: line, start_side: 'RIGHT' }),
    line: endLine,
    side: 'RIGHT',
    body,
  };
}

/**
 * The body of GitHub's request to create a review. One comment outside the diff would have all of it refused. What an
 * earlier review already had is only counted, so that each finding is posted once.
 */
export function renderGithubReview(report: Report): string {
  const fresh = report.entries.filter(({ state }) => state !== 'open');
  const posted = report.entries.filter(({ state }) => state === 'open');
  const suggesting = withoutOverlaps([...posted, ...fresh].filter(canSuggest));
  return jsonReport({
    commit_id: report.commit,
    event: 'COMMENT',
    body: renderMarkdown({ ...report, entries: fresh.filter(({ shown }) => !shown), gone: [] }),
    comments: fresh.flatMap((entry) => (entry.shown ? toComment(entry, entry.shown, suggesting.has(entry)) : [])),
  });
}
