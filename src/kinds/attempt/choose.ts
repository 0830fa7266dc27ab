import type { Failure } from '../../core/errors';
import type { RunContext } from '../../core/job';
import { protectedPaths } from './cautions';
import { type Candidate, judge } from './judge';
import type { AttemptJob, Check, Ruling, Work } from './saved';
import { hasPatch } from './seat';
import { contenders } from './standing';

export interface Choice {
  winner: string | null;
  reason: string;
  /** The judge's, to be kept for a retry. */
  ruling?: Ruling;
  error?: Failure;
}

export const candidatesOf = (work: Work[]): Candidate[] =>
  work.flatMap(({ seat, finished, unfinished }) => (!unfinished && hasPatch(finished) ? { ...finished, seat } : []));

/** Says what set the contenders apart. */
const thatPassed = (candidates: Candidate[]): string =>
  contenders(candidates).length < candidates.filter(({ check }) => check?.passed).length
    ? 'that passed the check with the tests as they were'
    : 'that passed the check';

function smallestPassed(candidates: Candidate[]): Choice {
  const lines = ({ changes }: Candidate): number => changes.additions + changes.deletions;
  const isRefused = ({ changes }: Candidate): number => Number(protectedPaths(changes).length > 0);
  const [smallest] = contenders(candidates)
    .filter(({ check }) => check?.passed)
    .sort(
      (a, b) => isRefused(a) - isRefused(b) || lines(a) - lines(b) || a.changes.base64.length - b.changes.base64.length,
    );
  if (smallest)
    return { winner: smallest.seat, reason: `Of the patches ${thatPassed(candidates)}, it is the smallest.` };
  return { winner: null, reason: 'Neither a judge nor a check chose between the patches.' };
}

/** Picks the winner. The judge is paid only if there is a choice that none of the earlier `rulings` has made. */
export async function choose(
  job: AttemptJob,
  candidates: Candidate[],
  known: { untouched: Check | null; rulings: Ruling[] },
  context: RunContext,
): Promise<Choice> {
  const eligible = contenders(candidates);
  const [first] = eligible;
  if (!first) return { winner: null, reason: 'Every patch failed the check.' };
  if (!job.judged) return smallestPassed(candidates);
  if (eligible.every(({ changes }) => changes.base64 === first.changes.base64)) {
    const which = eligible.length < candidates.length ? ` ${thatPassed(candidates)}` : '';
    const why = eligible.length > 1 ? `The patches${which} are the same` : `It is the only patch${which}`;
    return { winner: first.seat, reason: `${why}, so no judge was asked.` };
  }
  const { ruling, error } = await judge(job, candidates, known, context);
  if (ruling) return { winner: ruling.winner, reason: ruling.reason, ruling };
  const fallback = smallestPassed(candidates);
  if (error && fallback.winner) context.warn(`The judge gave no ruling, so the check alone decides. ${error.message}`);
  return { ...fallback, ...(error && !fallback.winner && { error }) };
}
