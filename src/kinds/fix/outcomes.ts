import type { Round } from '../attempt/saved';
import { findingId, stands, withNumbers } from '../review/api';
import type { Look, PatchLook } from '../review/saved';
import type { FixFinding, FixJob } from './saved';

export const isOpen = ({ outcome }: FixFinding): boolean => outcome !== 'fixed';

/** A pass that rests on the patch's own edits to the tests is none. */
export const failsCheck = (patch: Pick<Round, 'check'> | null | undefined): boolean =>
  patch?.check?.passed === false || Boolean(patch?.check?.bentBy);

/** The findings after a look at the patch. The reviewers were sent only the patch, so a new finding is about it. */
export function judgeFindings({ reviewed }: FixJob, tracked: FixFinding[], { job, state }: Look): FixFinding[] {
  const present = new Map(state.findings.map((finding) => [findingId(finding), finding]));
  const gone = new Set(state.gone.map(findingId));
  const asked = new Set(job.review.earlier?.findings.map(findingId));
  const verdictsById = new Map<string, NonNullable<typeof state.verdicts>>();
  for (const verdict of state.verdicts ?? [])
    verdictsById.set(verdict.id, [...(verdictsById.get(verdict.id) ?? []), verdict]);
  const followed = tracked.map((finding): FixFinding => {
    const id = findingId(finding);
    if (!asked.has(id)) return finding;
    const { number, test, untouched } = finding;
    const verdicts = verdictsById.get(id) ?? [];
    const reasons = verdicts.flatMap(({ seat, status, reason }) => (reason ? { seat, status, reason } : []));
    const judged = { number, test, untouched, state: finding.state, reasons: reasons.length > 0 ? reasons : undefined };
    if (!gone.has(id))
      return { ...(present.get(id) ?? { ...finding, evidence: undefined }), ...judged, outcome: 'open' };
    const isReproduced =
      test?.before === 'failed' && test.after === 'passed' && verdicts.every(({ reproduces }) => reproduces);
    return { ...finding, ...judged, outcome: 'fixed', evidence: isReproduced ? 'test' : 'review' };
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
