import { isSamePlace } from '../findings/merge';
import type { ReportedFinding } from './report';

/** Those whose replacement may be offered for one click. Two on one line would undo each other, so the first wins. */
export function withoutOverlaps(entries: ReportedFinding[]): Set<ReportedFinding> {
  const offered: ReportedFinding[] = [];
  for (const entry of entries) {
    if (entry.replacement && !offered.some((other) => isSamePlace(other, entry))) offered.push(entry);
  }
  return new Set(offered);
}
