import { usageError } from './errors';
import { toMilliseconds } from './numbers';

const CALENDAR_AGE = /^(\d+)\s*(mo|y)$/;
const DATE = /^(\d{4})-(\d\d?)-(\d\d?)(?:[t ](\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)?\s*(z|[+-]\d\d:?\d\d)?)?$/;

/** From the 31st, a shorter month gives its last day. */
function monthsBefore(now: Date, months: number): Date {
  const time = new Date(now);
  time.setMonth(time.getMonth() - months);
  if (time.getDate() !== now.getDate()) time.setDate(0);
  return time;
}

function fromDate(text: string): Date | undefined {
  const [, year, month = '', day = '', hour = '0', minute = '00', second = '00', fraction = '', zone = ''] =
    DATE.exec(text) ?? [];
  if (year === undefined) return undefined;
  const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  // Date would take 30 February for a day in March.
  if (new Date(date).getUTCDate() !== Number(day)) return undefined;
  // With a time and no zone it is local, where a bare date would be UTC.
  return new Date(`${date}T${hour.padStart(2, '0')}:${minute}:${second}${fraction}${zone.toUpperCase()}`);
}

function fromAge(text: string, now: Date): Date | undefined {
  const [, amount, unit] = CALENDAR_AGE.exec(text) ?? [];
  if (unit) return monthsBefore(now, Number(amount) * (unit === 'y' ? 12 : 1));
  // A bare number could be seconds, days or a year.
  const ms = /\d$/.test(text) && text !== '0' ? undefined : toMilliseconds(text.replace(/min$/, 'm'));
  return ms === undefined ? undefined : new Date(now.getTime() - ms);
}

/** The moment that an age, or a date in local time, stands for. */
export function parseSince(option: string, value: string, now = new Date()): Date {
  const text = value.trim().toLowerCase();
  const amount = /^([\d.]+)\s*m$/.exec(text)?.[1];
  if (amount)
    throw usageError(`${option} ${value} is ambiguous.`, `Write ${amount}mo for months, or ${amount}min for minutes.`);
  const time = fromDate(text) ?? fromAge(text, now);
  const hint = 'Give an age such as 30min, 12h, 7d, 2w, 6mo or 1y, or a date such as 2025-03-31 or "2025-03-31 14:00".';
  if (!time || Number.isNaN(time.getTime())) throw usageError(`${option} does not accept "${value}".`, hint);
  if (time > now) throw usageError(`${option} ${value} lies in the future.`, hint);
  return time;
}
