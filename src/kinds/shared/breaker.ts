import type { Seat } from '../../core/agent';
import type { ErrorCode, Failure } from '../../core/errors';
import type { CallOrder, RunContext } from '../../core/job';
import type { Shape } from '../../structured/shape';
import { structuredCall } from '../../structured/structured-call';
import { DAILY_LIMIT, isBriefLimit, isOutOfCredit } from '../../transports/limits';

const LASTING_CODES: ErrorCode[] = ['auth', 'not_installed', 'unsupported_version', 'sandboxed'];
const ALLOWANCE_SPENT = /usage limit|hit your (\w+ )?limit/i;
export const CANCELLED: Failure = { code: 'cancelled', message: 'The review was cancelled.', hint: 'Run it again.' };
const UNREADABLE: Failure = { code: 'invalid_output', message: 'The answer cannot be read.', hint: 'Run it again.' };

export const lasts = ({ code, message }: Failure): boolean =>
  LASTING_CODES.includes(code) ||
  (code === 'rate_limit' &&
    !isBriefLimit(message) &&
    (isOutOfCredit(message) || ALLOWANCE_SPENT.test(message) || DAILY_LIMIT.test(message)));

/** Sends no more to a seat that has failed in a way in which it would fail on all the rest. */
export class Breaker {
  private readonly failures = new Map<string, Failure>();

  constructor(private readonly context: RunContext) {}

  async ask<Value>(
    seat: Seat,
    shape: Shape<Value>,
    makeOrder: () => Promise<Omit<CallOrder, 'seat'>>,
  ): Promise<{ value: Value | null; error: Failure | null; wasRefusedAsLong?: boolean }> {
    const { context } = this;
    if (context.signal.aborted) return { value: null, error: CANCELLED };
    const order = { ...(await makeOrder()), seat, masksKeys: true };
    const obstacle = this.failures.get(seat.name);
    // A retry still has the answers that were paid for before.
    if (obstacle && !context.isAnswered(order)) return { value: null, error: obstacle };
    const { call, value } = await structuredCall(context, order, shape);
    if (call.error && lasts(call.error)) this.failures.set(seat.name, call.error);
    // Not a server that cut the prompt and answered: halving would end at a cut that is too slight to see.
    const wasRefusedAsLong = call.error?.code === 'too_large' && call.text === '';
    return { value, error: call.error ?? (value ? null : UNREADABLE), wasRefusedAsLong };
  }
}
