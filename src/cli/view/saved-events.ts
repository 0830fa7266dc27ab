import type { RunEvent } from '../../core/events';
import type { Run } from '../../runs/run';
import { currentCalls, publicCall } from '../../runs/run';

/** Returns a function that is given each new state of another process's run, and emits what has changed. */
export function savedEvents(emit: (event: RunEvent) => void): (run: Run) => void {
  const seen = new Set<string>();
  const once = (identity: unknown[], event: RunEvent): void => {
    const key = JSON.stringify([event.type, ...identity]);
    if (!seen.has(key)) emit(event);
    seen.add(key);
  };
  return (run) => {
    for (const call of currentCalls(run))
      once([call.key, call.step, call.durationMs], { type: 'call-finished', ...publicCall(call) });
    for (const label of run.state.active) once([label], { type: 'call-started', ...label });
    for (const [index, { seat, startedAt, passed }] of run.state.checks?.entries() ?? []) {
      once([index], { type: 'check-started', seat, startedAt });
      if (passed !== undefined) once([index], { type: 'check-finished', seat, passed });
    }
  };
}
