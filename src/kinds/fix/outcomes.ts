import { findingId, stands, withNumbers } from '../review/api';
import type { Look, PatchLook } from '../review/saved';
import type { FixFinding, FixJob } from './saved';

export const isOpen = ({ outcome }: FixFinding): boolean => outcome !== 'fixed';

/** The findings after a look at the patch. The reviewers were sent only the patch, so a new finding is about it. */
export function judgeFindings({ reviewed }: FixJob, tracked: FixFinding[], { job, state }: Look): FixFinding[] {
  const present = new Map(state.findings.map((finding) => [findingId(finding), finding]));
  const gone = new Set(state.gone.map(findingId));
  const asked = new Set(job.review.earlier?.findings.map(findingId));
  const followed = tracked.map((finding): FixFinding => {
    const id = findingId(finding);
    const now = present.get(id);
    if (now) return { ...now, number: finding.number, outcome: 'open', state: finding.state };
    if (gone.has(id)) return { ...finding, outcome: 'fixed' };
    return asked.has(id) ? { ...finding, outcome: 'open' } : finding;
  });

  const { findings: original, outside = [] } = reviewed.state;
  const known = new Set([...original, ...outside, ...tracked].map(findingId));
  const fresh = state.findings.filter((each) => !known.has(findingId(each)) && stands(each) && !each.excluded);
  const last = Math.max(0, ...[...withNumbers(original), ...tracked].map(({ number = 0 }) => number));
  const brought = fresh.map(
    (finding, index): FixFinding => ({ ...finding, number: last + index + 1, outcome: 'open', state: 'new' }),
  );
  return [...followed, ...brought];
}

/** Once applied, the look is the current review. Nobody has seen its list, so the numbers that people know must hold. */
export function withKnownNumbers(look: PatchLook, { reviewed }: FixJob, tracked: FixFinding[]): PatchLook {
  const known = [...withNumbers(reviewed.state.findings), ...tracked];
  const numbers = new Map(known.map((finding) => [findingId(finding), finding.number]));
  let last = Math.max(0, ...known.map(({ number = 0 }) => number));
  const findings = look.state.findings.map((each) => ({ ...each, number: numbers.get(findingId(each)) ?? ++last }));
  return { ...look, state: { ...look.state, findings } };
}
