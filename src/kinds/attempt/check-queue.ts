import pLimit from 'p-limit';
import { type Failure, Refusal, toFailure } from '../../core/errors';
import type { RunContext } from '../../core/job';
import { oneLine } from '../../core/text';
import type { Changes } from '../../git/shapes';
import { redactorFor } from '../../secrets/redactor';
import { straighten } from './bending/straighten';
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
    this.untouched = this.run(null, () => checkPatch(job, null, context))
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
    const check = await this.run(seat, () => this.checkBothWays(changes));
    // If it starts without the patch, the patch has broken it, and another round may mend that.
    return this.obstacle && (await this.obstacleTo(check)) ? { ...check, cannotStart: true } : check;
  }

  /** A patch that passes is checked again without its edits to the tests, and to what runs them. */
  private async checkBothWays(changes: Changes): Promise<Check> {
    const { job, context } = this;
    const check = await checkPatch(job, changes, context);
    if (!check.passed) return check;
    const { files, patches } = await straighten(job, changes, context.signal);
    let bentOutput: string | undefined;
    for (const patch of patches) {
      const again = await checkPatch(job, patch.files.length > 0 ? patch : null, context).catch((error: unknown) => {
        // The patch has put something else where a test was.
        if (error instanceof Refusal && error.code === 'conflict') return { passed: false, output: error.message };
        throw error;
      });
      if (again.passed) return check;
      bentOutput = again.output;
    }
    return bentOutput === undefined ? check : { ...check, bentBy: files, bentOutput };
  }

  private async obstacleTo(check: Check): Promise<Failure | null> {
    return (await whyHindered(this.job, check, this.context.signal)) ?? whyCannotStart(this.job, check);
  }

  private run(seat: string | null, work: () => Promise<Check>): Promise<Check> {
    const { context } = this;
    return this.inTurn(async () => {
      context.signal.throwIfAborted();
      context.announce({ type: 'check-started', seat });
      let check: Check | undefined;
      try {
        check = await work();
        return check;
      } finally {
        context.announce({ type: 'check-finished', seat, passed: check?.passed ?? null });
      }
    });
  }
}
