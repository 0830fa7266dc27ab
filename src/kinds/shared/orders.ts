import type { CallOrder, RunContext } from '../../core/job';

/** The context for a job that runs inside this one, whose calls must be told from those of its other rounds. */
export function withOrders(
  context: RunContext,
  change: (order: CallOrder) => CallOrder,
  record: RunContext['record'] = () => {},
): RunContext {
  const changed = (order: CallOrder): CallOrder => ({
    ...change(order),
    repairs: order.repairs && change(order.repairs),
  });
  return {
    ...context,
    call: (order) => context.call(changed(order)),
    isAnswered: (order) => context.isAnswered(changed(order)),
    callsFor: (order) => context.callsFor(changed(order)),
    record,
  };
}
