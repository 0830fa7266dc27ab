import { stands } from '../gate';
import { compareSeverity } from '../severity';
import type { Finding } from './finding';
import { findingId, withIds } from './identity';

export type NumberedFinding = Finding & { id: string; number: number };

const unnumbered = ({ number: _, ...finding }: Finding): Finding => finding;

/**
 * Takes findings as their review left them, with its numbers if it saved them. Those that it set aside come last, so
 * that a report's numbers have no gap.
 */
export function withNumbers(findings: Finding[]): NumberedFinding[] {
  const isNumbered = new Set(findings.flatMap(({ number }) => number ?? [])).size === findings.length;
  return withIds(findings)
    .toSorted((a, b) => Number(stands(b)) - Number(stands(a)) || compareSeverity(a.severity, b.severity))
    .map((each, index) => ({ ...each, id: findingId(each), number: (isNumbered && each.number) || index + 1 }));
}

/** For saving. The order stays, and what was taken over from an earlier review loses the number that it had there. */
export function numberedOutcome<Fields extends { findings: Finding[]; gone: Finding[]; outside?: Finding[] }>(
  outcome: Fields,
): Fields {
  const numbers = new Map(withNumbers(outcome.findings.map(unnumbered)).map(({ id, number }) => [id, number]));
  return {
    ...outcome,
    findings: withIds(outcome.findings).map((finding) => ({ ...finding, number: numbers.get(findingId(finding)) })),
    gone: outcome.gone.map(unnumbered),
    outside: outcome.outside?.map(unnumbered),
  };
}
