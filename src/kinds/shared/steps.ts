import type { CallLabel } from '../../core/result';
import type { Run, SavedCall } from '../../runs/run';

/** Only a synthesis is ever repaired. */
export const isSynthesis = ({ step }: Pick<CallLabel, 'step'>): boolean => step === 'synthesis' || step === 'repair';

/** A council's second request to a seat that gave no vote. */
export const isLateVote = ({ step }: Pick<CallLabel, 'step'>): boolean => step === 'vote';

/** Calls with the same slot are tries at one thing. */
export const slotOf = (call: CallLabel): string =>
  isSynthesis(call) ? 'synthesis' : `${call.round} ${call.seat} ${isLateVote(call)}`;

/** What was said before a retry that has not yet said it anew. */
export function unreplacedCalls(run: Run): SavedCall[] {
  const answered = run.state.calls.filter(({ status }) => status === 'ok');
  const filled = new Set(answered.filter(({ current }) => current).map(slotOf));
  if (run.state.status === 'ok' || filled.has('synthesis')) return [];
  return [
    ...new Map(answered.filter((call) => !filled.has(slotOf(call))).map((call) => [slotOf(call), call])).values(),
  ];
}
