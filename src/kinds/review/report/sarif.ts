import { digest } from '../../../core/digest';
import type { JsonObject } from '../../../core/json';
import { paragraphs } from '../../../core/text';
import type { Severity } from '../severity';
import { SEVERITIES } from '../severity';
import { blockText } from './markdown-escape';
import { jsonReport, messageFor, type Report, type ReportedFinding, somePlace } from './report';

const LEVELS: Record<Severity, string> = { critical: 'error', high: 'error', medium: 'warning', low: 'note' };

/** Even SARIF's plain text reads `[a](b)` as a link and `{0}` as a placeholder. */
const plainMessage = (text: string): JsonObject => ({
  text: text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&'),
});

const toUri = (path: string): string => path.toWellFormed().split('/').map(encodeURIComponent).join('/');

/** GitHub refuses a result without a file and a line, so an unlocated one gets the first line of a changed file. */
function toLocation(entry: ReportedFinding, report: Report): JsonObject {
  const { file, line: startLine, endLine } = somePlace(entry, report);
  return {
    physicalLocation: {
      artifactLocation: { uri: toUri(file), uriBaseId: '%SRCROOT%' },
      region: { startLine, endLine },
    },
  };
}

/** A model words a finding anew in each run; the code that it quotes is steadier. Equal ones are numbered. */
function fingerprints(entries: ReportedFinding[]): Map<ReportedFinding, JsonObject> {
  const seen = new Map<string, number>();
  const byLine = entries.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));
  return new Map(
    byLine.map((entry) => {
      const hash = digest(entry.file, entry.quote ?? entry.title);
      const number = (seen.get(hash) ?? 0) + 1;
      seen.set(hash, number);
      // GitHub reads only the second.
      return [
        entry,
        {
          'quotedCode/v1': number > 1 ? `${hash}:${number}` : hash,
          primaryLocationLineHash: `${hash.slice(0, 16)}:${number}`,
        },
      ];
    }),
  );
}

function toSarifResult(
  entry: ReportedFinding,
  report: Report,
  partialFingerprints: JsonObject | undefined,
): JsonObject {
  const { id, severity, title, located, seats } = entry;
  const message = paragraphs(title, messageFor(entry));

  return {
    ruleId: severity,
    ruleIndex: SEVERITIES.indexOf(severity),
    level: LEVELS[severity],
    message: { ...plainMessage(message), markdown: blockText(message).replace(/[{}]/g, '$&$&') },
    locations: [toLocation(entry, report)],
    partialFingerprints,
    properties: { id, severity, located, seats },
  };
}

export function renderSarif(report: Report): string {
  const rules = SEVERITIES.map((severity) => ({
    id: severity,
    shortDescription: { text: `A review finding of ${severity} severity` },
    fullDescription: { text: `An agent reviewed the change, and rated this fault as ${severity}.` },
    help: { text: 'A model wrote this finding. Check it against the code before you act on it.' },
    defaultConfiguration: { level: LEVELS[severity] },
  }));
  const failure = { level: 'error', message: plainMessage(paragraphs(report.verdict, report.trouble)) };
  const toolExecutionNotifications = [
    ...(report.complete ? [] : [failure]),
    ...report.skipped.map(({ file, reason }) => ({
      level: 'note',
      message: plainMessage(`Skipped ${file} (${reason})`),
    })),
  ];
  const prints = fingerprints(report.entries);
  const results = report.entries.map((entry) => toSarifResult(entry, report, prints.get(entry)));
  const run = {
    tool: { driver: { name: 'cli-agents', rules } },
    invocations: [{ executionSuccessful: report.complete, toolExecutionNotifications }],
    // In SARIF an empty list means "looked and found nothing", and no list means "could not look".
    results: report.complete || results.length ? results : undefined,
    properties: { change: report.description, verdict: report.verdict, summary: report.summary },
  };
  return jsonReport({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] });
}
