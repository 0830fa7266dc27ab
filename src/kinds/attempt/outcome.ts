import type { AttemptResult } from './saved';

/** "Passed" is said only of a patch that a check has passed. */
export function attemptOutcome({ winner, attempts = [] }: Partial<AttemptResult>): string | null {
  const patched = attempts.filter(({ files }) => files.length > 0);
  const won = patched.find(({ seat }) => seat === winner);
  if (won?.passesOnlyWithChanged) return `${won.seat} passed with changed tests`;
  if (won) return won.check ? `${won.seat} ${won.check}` : `${won.seat}, unchecked`;
  if (patched.length === 0) return attempts.some(({ status }) => status === 'ok') ? 'no patch' : null;
  const checks = patched.map(({ check }) => check);
  return checks.includes('failed') && !checks.includes('passed') ? 'no patch passed' : 'no winner';
}
