import type { Behaviour } from '../kinds/kind';
import type { Run } from '../runs/run';

/** A few words on how a run came out: its kind's, or else the sort of failure. */
export function outcomeOf(kind: Behaviour, run: Run): string | undefined {
  const { status, error } = run.state;
  if (status === 'running' || status === 'cancelled') return undefined;
  return kind.outcome(run) ?? error?.code.replaceAll('_', ' ');
}
