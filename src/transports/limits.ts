// Which limits end by waiting.
import { OUT_OF_CREDIT } from './classify';

export const DAILY_LIMIT = /per[ _-]?day|daily (quota|limit)/i;

/** The wait that a message asks for, if it gives one in seconds. */
export function statedWaitMs(message: string): number | undefined {
  const [, amount, unit] =
    /(?:retry|try again) (?:in|after) (\d+(?:\.\d+)?) ?(ms|s|secs?|seconds?)\b/i.exec(message) ?? [];
  return amount === undefined ? undefined : Math.ceil(Number(amount) * (unit === 'ms' ? 1 : 1000));
}

/** Google words a limit per minute like an empty account, and names a short wait even for a day's quota, or none at all. */
export const isBriefLimit = (message: string): boolean =>
  (/per[ _-]?min|\b[RT]PM\b/i.test(message) || statedWaitMs(message) !== undefined) &&
  !DAILY_LIMIT.test(message) &&
  !/\blimit: 0\b/.test(message);

export const isOutOfCredit = (message: string): boolean => OUT_OF_CREDIT.test(message) && !isBriefLimit(message);
