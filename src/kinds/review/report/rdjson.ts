import { paragraphs } from '../../../core/text';
import type { Severity } from '../severity';
import { COMMENT_ROOM, shortened } from './markdown';
import { blockText, codeBlock } from './markdown-escape';
import type { Report } from './report';
import { jsonReport, messageFor, somePlace } from './report';
import { withoutOverlaps } from './suggestions';

const LEVELS: Record<Severity, string> = { critical: 'ERROR', high: 'ERROR', medium: 'WARNING', low: 'INFO' };

/** reviewdog's own format. It posts a message as Markdown, and takes a range without columns for whole lines. */
export function renderRdjson(report: Report): string {
  const suggesting = withoutOverlaps(report.entries);
  const diagnostics = report.entries.map((entry) => {
    const { file, line, endLine } = somePlace(entry, report);
    const range = { start: { line }, end: { line: endLine } };
    const asPlainCode = suggesting.has(entry) ? null : entry.replacement;
    return {
      message: shortened(COMMENT_ROOM, (cutWords) =>
        paragraphs(
          blockText(cutWords(paragraphs(entry.title, messageFor(entry)))),
          asPlainCode && codeBlock(cutWords(asPlainCode)),
        ),
      ),
      location: { path: file, range: entry.located ? range : undefined },
      severity: LEVELS[entry.severity],
      code: { value: entry.id },
      suggestions: suggesting.has(entry) ? [{ range, text: entry.replacement }] : undefined,
    };
  });
  const message = blockText(paragraphs(report.verdict, report.trouble));
  const failure = { message, location: { path: report.firstFile }, severity: 'ERROR' };
  return jsonReport({
    source: { name: 'cli-agents' },
    diagnostics: report.complete ? diagnostics : [failure, ...diagnostics],
  });
}
