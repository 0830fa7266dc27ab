import type { Job } from '../../core/job';
import { wasApplied } from '../../runs/applied';
import type { Run } from '../../runs/run';
import type { AttemptFields } from './saved';
import { latestRound } from './summary';

/** Marks each patch that `runs apply` has written since the run ended. */
export function withApplied<OwnRun extends Run<Job, AttemptFields>>(run: OwnRun): OwnRun {
  const { work = [] } = run.state;
  const isApplied = (seat: string): boolean =>
    work.some((each) => {
      const round = each.seat === seat && latestRound(each);
      return round && wasApplied(run.id, seat, round.changes);
    });
  const attempts = run.state.attempts?.map((each) => (isApplied(each.seat) ? { ...each, applied: true } : each));
  return { ...run, state: { ...run.state, attempts } };
}
