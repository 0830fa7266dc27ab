// A RunContext whose calls are answered by a script, with no process behind them.
import type { Failure } from '../../src/core/errors';
import type { CallOrder, RecordedCall } from '../../src/core/job';

export type Reply = string | Failure;

export const seatNamed = (name: string, optional = false) => ({
  name,
  optional,
  agent: { provider: 'command' } as never,
});

export const failure = (code: Failure['code']): Failure => ({
  code,
  message: `scripted ${code}`,
  hint: 'scripted hint',
});

export function scriptedContext(script: (order: CallOrder) => Reply | Promise<Reply>, sessionId: string | null = 's1') {
  const orders: CallOrder[] = [];
  const warnings: string[] = [];
  const controller = new AbortController();
  async function call(order: CallOrder): Promise<RecordedCall> {
    orders.push(order);
    const reply = await script(order);
    const text = typeof reply === 'string' ? reply : '';
    const problem = typeof reply === 'string' && order.check?.(text);
    const unread = problem ? { ...failure('invalid_output'), message: problem } : null;
    const error = typeof reply === 'string' ? unread : reply;
    return { step: order.step, status: error ? 'failed' : 'ok', text, error, sessionId, sessionUsage: null } as never;
  }
  return {
    orders,
    warnings,
    controller,
    call,
    isAnswered: () => false,
    tooLarge: (): string | null => null,
    warn: (message: string) => void warnings.push(message),
    signal: controller.signal,
  };
}
