import { count } from '../../core/text';
import { stands } from './gate';
import type { ReviewRun } from './second-look/plan';
import { SEVERITIES } from './severity';

/** Such as `3 findings, 1 high`. A review that is not whole never says that there are none. */
export function reviewOutcome({ state }: ReviewRun): string | null {
  const findings = (state.findings ?? []).filter(stands);
  const worst = SEVERITIES.find((severity) => findings.some((each) => each.severity === severity));
  if (worst)
    return `${count(findings.length, 'finding')}, ${findings.filter(({ severity }) => severity === worst).length} ${worst}`;
  if (state.status !== 'ok') return null;
  return state.calls.length === 0 ? 'nothing to review' : 'no findings';
}
