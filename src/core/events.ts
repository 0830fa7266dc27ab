import type { Call, CallLabel } from './result';

/** What an agent is doing right now. */
export type Activity =
  { type: 'text'; text: string } | { type: 'tool'; name: string; detail: string } | { type: 'retry'; message: string };

/** `seat` is null for the check without any patch, and `passed` for one that came to no verdict.
 * `test` says which of a fixer's own tests runs, where it is not the check. */
export type CheckEvent =
  | { type: 'check-started'; seat: string | null; test?: string; startedAt?: string }
  | { type: 'check-finished'; seat: string | null; test?: string; passed: boolean | null };

export type RunEvent =
  | CheckEvent
  | { type: 'run-started'; id: string; seats: string[] }
  | ({ type: 'call-started'; startedAt?: string } & CallLabel)
  | (Activity & CallLabel)
  | ({ type: 'call-finished' } & Call)
  | { type: 'warning'; message: string };
