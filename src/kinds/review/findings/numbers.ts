import { stands } from '../gate';
import { compareSeverity } from '../severity';
import type { Finding } from './finding';
import { findingId, withIds } from './identity';

export type NumberedFinding = Finding & { id: string; number: number };

/** Takes findings as their review left them. Those that it set aside come last, so that a report's numbers have no gap. */
export const withNumbers = (findings: Finding[]): NumberedFinding[] =>
  withIds(findings)
    .toSorted((a, b) => Number(stands(b)) - Number(stands(a)) || compareSeverity(a.severity, b.severity))
    .map((finding, index) => ({ ...finding, id: findingId(finding), number: index + 1 }));

/** For saving. The order stays, and what was taken over from an earlier review loses the number that it had there. */
export function numberedOutcome<Fields extends { findings: Finding[]; gone: Finding[]; outside?: Finding[] }>(
  outcome: Fields,
): Fields {
  const numbers = new Map(withNumbers(outcome.findings).map(({ id, number }) => [id, number]));
  const unnumbered = ({ number: _, ...finding }: Finding): Finding => finding;
  return {
    ...outcome,
    findings: withIds(outcome.findings).map((finding) => ({ ...finding, number: numbers.get(findingId(finding)) })),
    gone: outcome.gone.map(unnumbered),
    outside: outcome.outside?.map(unnumbered),
  };
}
