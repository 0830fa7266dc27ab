import { compareSeverity } from '../severity';
import { type Finding, stands } from './finding';
import { findingId, withIds } from './identity';

export type NumberedFinding = Finding & { id: string; number: number };

export const unnumbered = ({ number: _, ...finding }: Finding): Finding => finding;

/** Gives each the number that it has in a report, and keeps their order. Those that were set aside get the last. */
export function numbered(findings: Finding[]): NumberedFinding[] {
  const all = withIds(findings);
  const ranked = all.toSorted(
    (a, b) => Number(stands(b)) - Number(stands(a)) || compareSeverity(a.severity, b.severity),
  );
  const numbers = new Map(ranked.map((finding, index) => [finding, index + 1]));
  return all.map((finding) => ({ ...finding, id: findingId(finding), number: numbers.get(finding) ?? 0 }));
}

const hasNumber = (finding: Finding): finding is NumberedFinding =>
  finding.id !== undefined && finding.number !== undefined;

/** In the order of their numbers, which they get here if they have none yet. */
export const withNumbers = (findings: Finding[]): NumberedFinding[] =>
  (findings.every(hasNumber) ? findings : numbered(findings)).toSorted((a, b) => a.number - b.number);
