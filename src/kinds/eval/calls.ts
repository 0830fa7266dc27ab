// How the calls of many cases share one run.
import pLimit, { type LimitFunction } from 'p-limit';
import { unmadeCall } from '../../call/call';
import { type Failure, failureCause } from '../../core/errors';
import { type CallOrder, isOverBudget, type RecordedCall, type RunContext } from '../../core/job';
import { CANCELLED, lasts } from '../shared/breaker';
import { withOrders } from '../shared/orders';

/** The call was not made or not finished, through no fault of its agent. */
export const isPostponed = ({ code }: Failure): boolean => code === 'cancelled' || code === 'budget';

export const blame = (name: string, error: Failure): Failure =>
  isPostponed(error) ? error : { ...error, message: `${name} failed: ${failureCause(error)}` };

/** After so many failed reviews and no good one, a seat is taken to fail on the rest, as with a misspelt model. */
const MAX_FAILED_REVIEWS = 3;

export class Calls {
  /** A case needs every seat and the judge. So once one of them cannot go on, no other is paid until a retry. */
  obstacle: Failure | undefined;
  private readonly limit: LimitFunction;
  private readonly working = new Set<string>();
  private readonly failedReviews = new Map<string, number>();

  constructor(
    private readonly context: RunContext,
    concurrency: number,
  ) {
    this.limit = pLimit(concurrency);
  }

  get hasStopped(): boolean {
    return this.obstacle !== undefined || this.context.signal.aborted;
  }

  /** A call's round is the number of its case. A replacement gives its commit too, since each try finds it anew. */
  forCase(number: number, commit = ''): RunContext {
    const call = (order: CallOrder): Promise<RecordedCall> => this.limit(() => this.make(order));
    return withOrders({ ...this.context, call }, (order) => ({
      ...order,
      round: number,
      masksKeys: true,
      dependsOn: `${order.round} ${order.dependsOn ?? ''}${commit}`,
    }));
  }

  noteReview(seat: string): void {
    this.working.add(seat);
  }

  noteFailedReview(seat: string, error: Failure): void {
    if (isPostponed(error) || this.working.has(seat)) return;
    const failed = (this.failedReviews.get(seat) ?? 0) + 1;
    this.failedReviews.set(seat, failed);
    if (failed >= MAX_FAILED_REVIEWS)
      this.obstacle ??= blame(`The run stopped, since the first ${failed} reviews by ${seat}`, error);
  }

  private async make(order: CallOrder): Promise<RecordedCall> {
    const { context } = this;
    if (this.hasStopped && !context.isAnswered(order.repairs ?? order))
      return unmadeCall(order, 'read-only', CANCELLED);
    const call = await context.call(order);
    if (call.error && (lasts(call.error) || isOverBudget(call))) this.obstacle ??= blame(call.seat, call.error);
    return call;
  }
}
