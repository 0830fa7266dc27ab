import { RequestError } from '@agentclientprotocol/sdk';
import { Refusal, toFailure } from '../../core/errors';
import { asObject, asString } from '../../core/json';
import { classify } from '../classify';
import type { Ending } from '../transport';

const AUTHENTICATION_REQUIRED = -32000;

export const asksToSignIn = (error: unknown): boolean =>
  error instanceof RequestError && acpFailure(error).code === 'auth';

/** Agents report a failure of their model as an internal error, with the cause in its message or its data. */
export function acpFailure(error: unknown): Ending & { ok: false } {
  if (error instanceof Refusal || !(error instanceof RequestError)) return { ok: false, ...toFailure(error) };
  const { details, message: inner, errorName } = asObject(error.data);
  const cause = asString(error.data) ?? asString(details) ?? asString(inner) ?? '';
  const message = [error.message.replace(/^Internal error:? ?/, ''), cause].filter(Boolean).join(': ') || error.message;
  const code = classify(`${message} ${asString(errorName) ?? ''}`);
  // Other protocols use this number for any failure, and some agents do too.
  return {
    ok: false,
    code:
      code === 'provider_error' &&
      error.code === AUTHENTICATION_REQUIRED &&
      /auth|(log|sign)(ged|ed)?[ -]?in|key|credential/i.test(message)
        ? 'auth'
        : code,
    message,
  };
}
