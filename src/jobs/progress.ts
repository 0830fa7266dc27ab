import { count } from '../core/text';
import { currentCalls, type Run } from '../runs/run';

export const describeCheck = ({ seat, test }: { seat: string | null; test?: string }): string =>
  test ?? (seat === null ? 'check without a patch' : `check of ${seat}`);

/** One line on a run that has not ended. It leaves out the time, so that it changes only with the run. */
export function describeProgress(run: Run): string {
  const finished = currentCalls(run);
  const failed = finished.filter(({ error }) => error).length;
  const waitingFor = run.state.active.map(({ seat, step, round }) =>
    step === 'answer' ? seat : `${seat} (${step === 'turn' ? `round ${round}` : step})`,
  );
  const check = run.state.checks?.find(({ passed }) => passed === undefined);
  if (check) waitingFor.push(`the ${describeCheck(check)}`);
  const done = `${count(finished.length, 'call')} finished${failed ? ` (${failed} failed)` : ''}`;
  return `The ${run.job.kind} ${run.id} is still running: ${done}${waitingFor.length ? `, waiting for ${waitingFor.join(', ')}` : ''}.`;
}
