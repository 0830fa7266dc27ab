import type * as z from 'zod/mini';
import { asNumber, asObject } from './json';
import { Redactor } from './redactor';
import type { failureSchema } from './shapes';

export type Failure = z.infer<typeof failureSchema>;
export type ErrorCode = Failure['code'];

/** Thrown when we will not start a call. Whatever goes wrong later is a result, never an exception. */
export class Refusal extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly hint: string,
    readonly details: Pick<Failure, 'command' | 'variable'> = {},
  ) {
    super(message);
  }
}

export const usageError = (message: string, hint: string, command?: string): Refusal =>
  new Refusal('usage', message, hint, command ? { command } : {});

/** The message without the executable's name before it, for places that already name the seat. */
export const failureCause = ({ message }: Failure): string => message.replace(/^\S+: /, '');

export const errorMessage = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The `code` of a system error, such as `ENOENT`. */
export const systemErrorCode = (error: unknown): string | undefined =>
  error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;

/** The number of the process signal that caused this abort, if one did. */
export const abortingSignal = ({ reason }: AbortSignal): number | undefined => asNumber(asObject(reason).signal);

export function toFailure(error: unknown, redactor = new Redactor()): Failure {
  if (error instanceof Refusal) {
    const { code, message, hint, details } = error;
    return redactor.shortened({ code, message, hint, ...details });
  }
  const place = error instanceof Error ? /^\s+(at .*)/m.exec(error.stack ?? '')?.[1] : undefined;
  const cause = error instanceof Error && error.cause ? ` Cause: ${errorMessage(error.cause)}` : '';
  return {
    code: 'internal',
    message: redactor.text(`cli-agents itself failed: ${errorMessage(error)}${place ? ` (${place})` : ''}.${cause}`),
    hint: 'The agent is not at fault. If nothing on this machine explains it, report this message as a bug.',
  };
}
