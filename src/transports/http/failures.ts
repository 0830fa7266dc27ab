import type { Agent } from '../../core/agent';
import { type ErrorCode, errorMessage, type Failure, Refusal, systemErrorCode } from '../../core/errors';
import { asArray, asObject, asString, parseJson } from '../../core/json';
import { classify } from '../classify';
import type { Ending } from '../transport';

export type Failed = Ending & { ok: false };

const BY_STATUS: Record<number, ErrorCode> = { 401: 'auth', 402: 'rate_limit', 413: 'too_large', 429: 'rate_limit' };
const TOO_LONG =
  /context[ _](size|limit)|maximum (model|prompt) length|(input|prompt|string)\b.{0,30}\btoo[ _]long|too many tokens/i;

/** Servers give an error as text, as an object, or as an object's `error`. */
function wordsOf(error: unknown): string {
  const fields = asObject(asArray(error)[0] ?? error);
  if (fields.error) return wordsOf(fields.error);
  const message = asString(error) ?? asString(fields.message) ?? asString(fields.detail);
  const kind = asString(fields.code) ?? asString(fields.type);
  return message === undefined ? JSON.stringify(error) : `${message}${kind && kind !== 'error' ? ` (${kind})` : ''}`;
}

function codeOf(words: string): ErrorCode {
  if (TOO_LONG.test(words)) return 'too_large';
  const code = classify(words);
  return ['auth', 'rate_limit', 'too_large'].includes(code) ? code : 'provider_error';
}

export function streamFailure(error: unknown): Failed {
  const message = wordsOf(error);
  return { ok: false, code: codeOf(message), message };
}

const keyHint = ({ keyEnv: [name] = [] }: Agent): string =>
  name ? `Check the key in ${name}.` : 'Name the variable that holds its key in the profile, as keyEnv.';

export function statusFailure(agent: Agent, status: number, body: string): Failed {
  const words = wordsOf(parseJson(body) ?? body.slice(0, 4000).replace(/<[^<>]*>/g, ' '));
  const code = BY_STATUS[status] ?? codeOf(words);
  const failure = { ok: false, code, message: `HTTP ${status}: ${words.trim() || 'no reason given'}` } as const;
  if (code === 'auth') return { ...failure, hint: keyHint(agent) };
  if (status === 407) return { ...failure, code: 'provider_error', hint: "Put the proxy's sign-in into its variable." };
  if (status !== 404 && status !== 405) return failure;
  return {
    ...failure,
    hint: "Check the model's name, that the url ends as its API does (often /v1), and that the API is on.",
  };
}

export function networkFailure(error: unknown): Failure {
  if (error instanceof Refusal) return { code: error.code, message: error.message, hint: error.hint };
  const cause = errorMessage(error) || systemErrorCode(error);
  const hint = /certificate/i.test(cause ?? '')
    ? 'If you trust its certificate authority, name its file in NODE_EXTRA_CA_CERTS.'
    : "Check that the server runs, the profile's url, and your proxy variables.";
  return { code: 'provider_error', message: `the connection failed: ${cause}`, hint };
}
