// How the calls of many cases share one run.
import pLimit, { type LimitFunction } from 'p-limit';
import { unmadeCall } from '../../call/call';
import type { Failure } from '../../core/errors';
import { type CallOrder, isOverBudget, type RecordedCall, type RunContext } from '../../core/job';
import { CANCELLED, lasts } from '../review/breaker';
import { withOrders } from '../shared/orders';

export class Calls {
  /** A case needs every seat and the judge. So once one of them cannot go on, no other is paid until a retry. */
  obstacle: Failure | undefined;
  private readonly limit: LimitFunction;

  constructor(
    private readonly context: RunContext,
    concurrency: number,
  ) {
    this.limit = pLimit(concurrency);
  }

  /** A call's round is the number of its case. */
  forCase(number: number): RunContext {
    const call = (order: CallOrder): Promise<RecordedCall> => this.limit(() => this.make(order));
    return withOrders({ ...this.context, call }, (order) => ({
      ...order,
      round: number,
      dependsOn: `${order.round} ${order.dependsOn ?? ''}`,
    }));
  }

  private async make(order: CallOrder): Promise<RecordedCall> {
    const { context } = this;
    if (context.signal.aborted) this.obstacle ??= CANCELLED;
    if (this.obstacle && !context.isAnswered(order.repairs ?? order))
      return unmadeCall(order, 'read-only', this.obstacle);
    const call = await context.call(order);
    if (call.error && (lasts(call.error) || isOverBudget(call))) this.obstacle ??= call.error;
    return call;
  }
}
