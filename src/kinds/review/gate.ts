import { type Finding, isSelfVerified, stands } from './findings/finding';
import type { ReviewResult, ReviewSpec } from './saved';
import { compareSeverity } from './severity';

export { stands };

function backers(finding: Finding): number {
  const isSeconded = finding.verdict === 'confirmed' && finding.verifiedBy !== undefined && !isSelfVerified(finding);
  return new Set(finding.seats).size + (isSeconded ? 1 : 0);
}

/** Unlocated findings count too: a real fault with a wrong line number is still a fault. */
export const countsForGate = (finding: Finding, { minSeats = 1 }: ReviewSpec): boolean =>
  stands(finding) && !finding.excluded && backers(finding) >= minSeats;

export function blockingFindings(spec: ReviewSpec, { findings = [] }: ReviewResult): Finding[] {
  const { failOn } = spec;
  if (failOn === null) return [];
  return findings.filter((finding) => countsForGate(finding, spec) && compareSeverity(finding.severity, failOn) <= 0);
}

export const failsGate = (spec: ReviewSpec, result: ReviewResult): boolean => blockingFindings(spec, result).length > 0;
