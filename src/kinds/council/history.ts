// The earlier parts of a council, as the text, the JSON and the page all tell them.
import type { Call } from '../../core/result';
import { isLateVote, isSynthesis, slotOf } from '../shared/steps';
import type { CouncilFields, CouncilJob, EarlierDiscussion, FailedCall, Turn } from './saved';

/** A turn, or what came in its place. */
export type Speech = Turn & { error?: Call['error']; step?: string };

/** The last try at each thing that no try achieved. A vote that is missing is in the count. */
export function lastingFailures(calls: Call[]): FailedCall[] {
  const achieved = new Set(calls.filter(({ error }) => !error).map(slotOf));
  const failed = calls.filter((call) => !isLateVote(call) && !achieved.has(slotOf(call)));
  return [...new Map(failed.map((call) => [slotOf(call), call])).values()].flatMap(
    ({ seat, step, round, model, text, error }) => (error ? { seat, step, round, model, text, error } : []),
  );
}

export const earlierParts = ({ earlier }: CouncilJob): EarlierDiscussion[] =>
  earlier.flatMap((part) => [
    part,
    ...(part.unanswered ?? []).map((each) => ({ ...each, turns: [], synthesis: null })),
  ]);

export function inSpeakingOrder<Each extends Speech>({ seats }: CouncilJob, speeches: Each[]): Each[] {
  const seatOrder = ({ seat }: Speech): number => seats.findIndex(({ name }) => name === seat);
  return speeches.toSorted((a, b) => a.round - b.round || seatOrder(a) - seatOrder(b));
}

export const speechesOf = (job: CouncilJob, { turns, failures = [] }: EarlierDiscussion): Speech[] =>
  inSpeakingOrder<Speech>(job, [...turns, ...failures.filter((call) => !isSynthesis(call))]);

export const failedSynthesis = ({ failures }: EarlierDiscussion): FailedCall | undefined => failures?.find(isSynthesis);

export const earlierFailures = (job: CouncilJob): NonNullable<CouncilFields['earlierFailures']> =>
  earlierParts(job).flatMap(({ failures = [] }, index) =>
    failures.map(({ seat, step, round, error }) => ({ part: index + 1, seat, step, round, error })),
  );

/** Rounds that were added without a question go on with the last one asked. */
export const currentTopic = (job: CouncilJob): string =>
  [...job.earlier, job].findLast(({ topic }) => topic !== '')?.topic ?? '';
