import type { Changes } from '../../git/shapes';
import type { Finding } from '../review/findings/finding';
import { findingId } from '../review/findings/identity';
import { withNumbers } from '../review/findings/numbers';
import { stands } from '../review/gate';
import type { Look, PatchLook } from '../review/saved';
import { filesOf } from './look';
import type { FixFinding, FixJob } from './saved';

export const isOpen = ({ outcome }: FixFinding): boolean => outcome !== 'fixed';

function writtenLines(changes: Changes): Map<string, number[]> {
  const written = new Map<string, number[]>();
  for (const { path, hunks } of filesOf(changes)) {
    const numbers = hunks.flatMap(({ start, lines }) =>
      lines
        .filter((line) => !/^[-\\]/.test(line))
        .flatMap((line, index) => (line.startsWith('+') ? start + index : [])),
    );
    written.set(path, [...(written.get(path) ?? []), ...numbers]);
  }
  return written;
}

/** The findings after a look at the patch, and the new ones about other lines, which are not this run's to mend. */
export function judgeFindings(
  { reviewed }: FixJob,
  tracked: FixFinding[],
  { job, state }: Look,
  changes: Changes,
): { findings: FixFinding[]; others: Finding[] } {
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
  const written = writtenLines(changes);
  const isOnPatch = ({ file, line, endLine }: Finding): boolean =>
    line !== null && (written.get(file ?? '') ?? []).some((number) => line <= number && number <= (endLine ?? line));
  const last = Math.max(0, ...[...withNumbers(original), ...tracked].map(({ number = 0 }) => number));
  const brought = fresh
    .filter(isOnPatch)
    .map((finding, index): FixFinding => ({ ...finding, number: last + index + 1, outcome: 'open', state: 'new' }));
  return { findings: [...followed, ...brought], others: fresh.filter((finding) => !isOnPatch(finding)) };
}

/** Once applied, the look is the latest review. Nobody has seen its list, so the numbers that people know must hold. */
export function withKnownNumbers(look: PatchLook, { reviewed }: FixJob, tracked: FixFinding[]): PatchLook {
  const known = [...withNumbers(reviewed.state.findings), ...tracked];
  const numbers = new Map(known.map((finding) => [findingId(finding), finding.number]));
  let last = Math.max(0, ...known.map(({ number = 0 }) => number));
  const findings = look.state.findings.map((each) => ({ ...each, number: numbers.get(findingId(each)) ?? ++last }));
  return { ...look, state: { ...look.state, findings } };
}
