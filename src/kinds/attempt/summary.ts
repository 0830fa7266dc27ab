import { editedTests } from './edited-tests';
import type { AttemptJob, AttemptResult, Check, Round, Work } from './saved';
import { isDone } from './seat';

export const verdictOf = (check: Check | null | undefined): AttemptResult['checkBefore'] =>
  check ? (check.passed ? 'passed' : 'failed') : null;

export const latestRound = ({ finished, unfinished }: Work): Round | null => unfinished ?? finished;

function statusOf(job: AttemptJob, work: Work): AttemptResult['attempts'][number]['status'] {
  const code = work.error?.code;
  if (code === undefined) return isDone(job, work) ? 'ok' : 'running';
  if (code === 'cancelled') return code;
  return code === 'hard_timeout' || code === 'idle_timeout' ? 'timeout' : 'failed';
}

export function summarize(job: AttemptJob, work: Work): AttemptResult['attempts'][number] {
  const round = latestRound(work);
  return {
    seat: work.seat,
    status: statusOf(job, work),
    files: round?.changes.files.map(({ path }) => path) ?? [],
    additions: round?.changes.additions ?? 0,
    deletions: round?.changes.deletions ?? 0,
    check: verdictOf(round?.check),
    checkOutput: round?.check?.output ?? null,
    editedTests: round ? editedTests(round.changes) : [],
    ...(round?.check?.bentBy && { passesOnlyWithChanged: round.check.bentBy }),
    error: work.error,
  };
}

const MAX_ACCOUNT_CHARACTERS = 4000;

/** A seat that rambles still sums up at the end. */
export const ending = (account: string): string =>
  account.length > MAX_ACCOUNT_CHARACTERS ? `[…] ${account.slice(-MAX_ACCOUNT_CHARACTERS)}` : account;
