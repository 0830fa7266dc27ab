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
