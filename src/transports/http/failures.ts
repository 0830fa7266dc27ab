import type { Agent } from '../../core/agent';
import { type ErrorCode, errorMessage, type Failure, Refusal, systemErrorCode } from '../../core/errors';
import { asArray, asNumber, asObject, asString, parseJson } from '../../core/json';
import { oneLine } from '../../core/text';
import { classify } from '../classify';
import type { Ending } from '../transport';
import { CONTEXT_HINT } from './cut-prompt';

export type Failed = Ending & { ok: false };

const BY_STATUS: Record<number, ErrorCode> = { 401: 'auth', 402: 'rate_limit', 413: 'too_large', 429: 'rate_limit' };
const TOO_LONG =
  /context[ _](size|limit)|maximum (model|prompt) length|(input|prompt|string)\b.{0,30}\btoo[ _]long|too many tokens/i;

/** One request that is over a limit per minute never gets through, however long we wait. */
const OVER_ANY_MINUTE = /request too large/i;
const MAX_NESTING = 8;

/** Google says only here which quota it means, and when it is free again. */
const quotaDetails = (details: unknown): string[] =>
  asArray(details)
    .map(asObject)
    .flatMap(({ violations, retryDelay }) => [
      ...asArray(violations).flatMap((each) => asString(asObject(each).quotaId) ?? []),
      ...(typeof retryDelay === 'string' ? [`retry in ${retryDelay}`] : []),
    ]);

/** Servers give an error as text, as an object, or as an object's `error`. A gateway wraps its provider's in its own. */
function wordsOf(error: unknown, depth = 0): string {
  if (depth > MAX_NESTING) return '';
  const fields = asObject(asArray(error)[0] ?? error);
  if (fields.error) return wordsOf(fields.error, depth + 1);
  const message = asString(error) ?? asString(fields.message) ?? asString(fields.detail);
  if (message === undefined) return JSON.stringify(error);
  const kind = asString(fields.code) ?? asString(fields.type);
  const notes = [...(kind && kind !== 'error' ? [kind] : []), ...quotaDetails(fields.details)];
  const own = notes.length > 0 ? `${message} (${notes.join(', ')})` : message;
  const { raw, provider_name } = asObject(fields.metadata);
  if (!raw) return own;
  const cause = wordsOf((typeof raw === 'string' && parseJson(raw)) || raw, depth + 1);
  return `${own}: ${asString(provider_name) ?? 'its provider'} said: ${cause}`;
}

export const unreadable = (text: string): Ending => ({
  ok: false,
  code: 'invalid_output',
  message: `it sent something that this API does not have: ${oneLine(text, 200)}`,
  hint: "Check the profile's api, and that its url ends as the API's does (often /v1).",
});

function codeOf(words: string, status = 0): ErrorCode {
  if (OVER_ANY_MINUTE.test(words)) return 'too_large';
  const marked = BY_STATUS[status];
  if (marked) return marked;
  if (TOO_LONG.test(words)) return 'too_large';
  const code = classify(words);
  return ['auth', 'rate_limit', 'too_large'].includes(code) ? code : 'provider_error';
}

export function streamFailure(error: unknown): Failed {
  const message = wordsOf(error);
  const status = asNumber(asObject(asObject(error).error ?? error).code);
  return { ok: false, code: codeOf(message, status), message };
}

const keyHint = ({ keyEnv: [name] = [] }: Agent): string =>
  name ? `Check the key in ${name}.` : 'Name the variable that holds its key in the profile, as keyEnv.';

export function statusFailure(agent: Agent, status: number, body: string): Failed {
  const words = wordsOf(parseJson(body) ?? body.slice(0, 4000).replace(/<[^<>]*>/g, ' '));
  const code = codeOf(words, status);
  const failure = { ok: false, code, message: `HTTP ${status}: ${words.trim() || 'no reason given'}` } as const;
  if (code === 'auth') return { ...failure, hint: keyHint(agent) };
  if (code === 'too_large') return { ...failure, hint: CONTEXT_HINT };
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
