import pLimit from 'p-limit';
import { type Failure, toFailure } from '../../core/errors';
import type { RunContext } from '../../core/job';
import { oneLine } from '../../core/text';
import type { Changes } from '../../git/shapes';
import { redactorFor } from '../../secrets/redactor';
import { missingProgram, whyCannotStart } from './cannot-start';
import { checkPatch } from './check';
import { mayNeedNetwork, whyHindered } from './hindrance';
import type { AttemptJob, Check } from './saved';

/** Runs a job's checks one at a time, since tests use fixed ports. */
export class CheckQueue {
  readonly inTurn = pLimit(1);
  private untouched: Promise<void> = Promise.resolve();
  private obstacle: Failure | null = null;

  constructor(
    private readonly job: AttemptJob,
    private readonly context: RunContext,
  ) {}

  /** Call it first. It never rejects. */
  checkUntouched(keep: (check: Check) => void): Promise<void> {
    const { job, context } = this;
    this.untouched = this.run(null, null)
      .then(async (check) => {
        this.obstacle = await this.obstacleTo(check);
        const lacking = missingProgram(check);
        if (lacking && !this.obstacle)
          context.warn(`The check needs ${oneLine(lacking, 200)}, so only a patch that supplies it can pass.`);
        if (!this.obstacle && mayNeedNetwork(job, check))
          context.warn('The check fails without any patch, and has no network. If it needs one, add --allow-network.');
        keep({ ...check, ...(this.obstacle && { cannotStart: true }) });
      })
      .catch((error: unknown) => {
        if (!context.signal.aborted) this.obstacle = toFailure(error, redactorFor(job));
      });
    return this.untouched;
  }

  /** Why no patch could be checked, as far as is known. */
  get knownObstacle(): Failure | null {
    return this.obstacle;
  }

  /** To be asked once a seat's copy is ready, before it is paid. The last test may be the one that we hinder. */
  async findObstacle(): Promise<Failure | null> {
    await this.untouched;
    return this.obstacle;
  }

  async check(seat: string, changes: Changes): Promise<Check> {
    const check = await this.run(seat, changes);
    // If it starts without the patch, the patch has broken it, and another round may mend that.
    return this.obstacle && (await this.obstacleTo(check)) ? { ...check, cannotStart: true } : check;
  }

  private async obstacleTo(check: Check): Promise<Failure | null> {
    return (await whyHindered(this.job, check, this.context.signal)) ?? whyCannotStart(this.job, check);
  }

  private run(seat: string | null, changes: Changes | null): Promise<Check> {
    const { job, context } = this;
    return this.inTurn(async () => {
      context.signal.throwIfAborted();
      context.announce({ type: 'check-started', seat });
      let check: Check | undefined;
      try {
        check = await checkPatch(job, changes, context);
        return check;
      } finally {
        context.announce({ type: 'check-finished', seat, passed: check?.passed ?? null });
      }
    });
  }
}
