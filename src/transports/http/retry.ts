// What to do about a request that a server did not take.
import type { IncomingMessage } from 'node:http';
import type { JsonObject } from '../../core/json';
import { DAILY_LIMIT, isBriefLimit, isOutOfCredit, statedWaitMs } from '../limits';
import type { Exchange } from './api';
import type { Failed } from './failures';

const BACKOFF_MS = [500, 1500, 4000];
/** Together they outlast a minute. */
const MINUTE_BACKOFF_MS = [5000, 20_000, 40_000];
export const MAX_WAIT_MS = 65_000;

const NO_SYSTEM_ROLE =
  /\b(system|developer)[ _'"`]+(role|message|prompt|instruction)s?\b.{0,40}\b(not |un)(supported|enabled|allowed)|(not|n't) (support|allow|accept)\b.{0,30}\bsystem|(unsupported|invalid|unknown|unexpected)\b.{0,30}\brole\b.{0,30}\bsystem|roles must alternate|only user and assistant roles/i;

/** `Retry-After` is seconds or a date. */
export function askedWaitMs({ headers }: IncomingMessage): number | undefined {
  const value = headers['retry-after']?.trim() ?? '';
  const ms = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

/** Undefined if another try is pointless. An agent may have acted before it failed, unless it says that it was busy. */
export function retryWaitMs(
  response: IncomingMessage,
  { code, message }: Failed,
  retries: number,
  isAgent: boolean,
): number | undefined {
  if (code === 'too_large' || code === 'auth' || retries >= BACKOFF_MS.length) return undefined;
  const { statusCode: status = 0 } = response;
  // A gateway sends 402 while running requests hold the budget. Only its header tells that from an empty account.
  if ((status === 402 || status === 408) && askedWaitMs(response) !== undefined) return askedWaitMs(response);
  if (isOutOfCredit(message)) return undefined;
  const isLimit = isBriefLimit(message) && code === 'rate_limit';
  if (status !== 429 && status !== 503 && (isAgent || (status < 500 && !isLimit))) return undefined;
  const asked = askedWaitMs(response);
  if (asked !== undefined || DAILY_LIMIT.test(message)) return asked;
  return statedWaitMs(message) ?? (isLimit ? MINUTE_BACKOFF_MS : BACKOFF_MS)[retries];
}

/** The request without what the server objects to, if it can do without that. */
export function plainerBody(body: JsonObject, exchange: Exchange, { message }: Failed): JsonObject | undefined {
  // A strict server refuses the request for usage, which is worth less than the answer.
  if (body.stream_options && message.includes('stream_options')) return { ...body, stream_options: undefined };
  const changes = Object.entries(exchange.withoutSystemRole ?? {}).filter(([name, value]) => body[name] !== value);
  return changes.length > 0 && NO_SYSTEM_ROLE.test(message) ? { ...body, ...Object.fromEntries(changes) } : undefined;
}
