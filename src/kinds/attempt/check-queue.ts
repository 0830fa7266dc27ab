import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { nowMs } from '../../core/clock';
import { type Failure, toFailure } from '../../core/errors';
import type { RunContext } from '../../core/job';
import { oneLine } from '../../core/text';
import type { Changes } from '../../git/shapes';
import { redactorFor } from '../../secrets/redactor';
import { missingProgram, whyCannotStart } from './cannot-start';
import { checkPatch } from './check';
import type { AttemptJob, Check } from './saved';

/** A command that cannot start has said so by then. */
const START_PATIENCE_MS = 2000;
const MAX_PATIENCE_MS = 15_000;

/** Runs a job's checks one at a time, since tests use fixed ports. */
export class CheckQueue {
  private readonly began = nowMs();
  readonly inTurn = pLimit(1);
  private untouched: Promise<void> = Promise.resolve();
  private patience: Promise<void> | undefined;
  private obstacle: Failure | null = null;

  constructor(
    private readonly job: AttemptJob,
    private readonly context: RunContext,
  ) {}

  /** Call it first. It never rejects. */
  checkUntouched(keep: (check: Check) => void): Promise<void> {
    const { job, context } = this;
    this.untouched = this.run(null, null).then(
      (check) => {
        this.obstacle = whyCannotStart(job, check);
        const lacking = missingProgram(check);
        if (lacking && !this.obstacle)
          context.warn(`The check needs ${oneLine(lacking, 200)}, so only a patch that supplies it can pass.`);
        keep({ ...check, ...(this.obstacle && { cannotStart: true }) });
      },
      (error: unknown) => {
        if (!context.signal.aborted) this.obstacle = toFailure(error, redactorFor(job));
      },
    );
    return this.untouched;
  }

  /** Why no patch could be checked, as far as is known. */
  get knownObstacle(): Failure | null {
    return this.obstacle;
  }

  /** To be asked once a seat's copy is ready, before it is paid. It does not wait for the end of a long check. */
  async findObstacle(): Promise<Failure | null> {
    // A copy that was slow to make means a set-up or a busy machine, and the check has more to do before it starts.
    const patienceMs = Math.min(START_PATIENCE_MS + 4 * (nowMs() - this.began), MAX_PATIENCE_MS);
    this.patience ??= sleep(patienceMs, undefined, { ref: false });
    await Promise.race([this.untouched, this.patience]);
    return this.obstacle;
  }

  async check(seat: string, changes: Changes): Promise<Check> {
    const check = await this.run(seat, changes);
    // If it starts without the patch, the patch has broken it, and another round may mend that.
    return this.obstacle && whyCannotStart(this.job, check) ? { ...check, cannotStart: true } : check;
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
