import type { Seat } from '../../../core/agent';
import { mapLimited } from '../../../core/concurrency';
import { type Failure, failureCause } from '../../../core/errors';
import { type CallOrder, callSession, isOverBudget, type RecordedCall, type RunContext } from '../../../core/job';
import { count } from '../../../core/text';
import { isDropped, type Verdict } from '../../shared/quorum';
import { readReply } from '../debate';
import type { Discussion } from '../discussion';
import type { Ballot, CouncilJob, Poll, Votes } from '../saved';
import { arguedBy } from './choices';
import { countVotes, missesExpected } from './count';
import { lateVotePrompt } from './prompts';
import { ABSTAIN, readLateVote, readVote } from './read-vote';

interface Cast {
  ballot: Ballot;
  /** Why the vote is missing. */
  error: Failure | null;
}

const noVote = (seat: Seat): Failure => ({
  code: 'invalid_output',
  message: `${seat.name} named no single choice, though it was asked again.`,
  hint: 'Read its answer, or retry the run to ask for its vote once more.',
});

const NEVER_ASKED: Failure = {
  code: 'interrupted',
  message: 'The debate ended before its turn.',
  hint: 'Start a new debate from its synthesis.',
};

/** A turn that says more may have changed a mind, so an earlier vote stands only through a bare CONCLUDED. */
function standingVote(poll: Poll, own: RecordedCall[]): string | null {
  const said = own.findLast(({ error, text }) => !error && readReply(text).substance !== '');
  if (!said || (said !== own.at(-1) && said.round === poll.arguedIn)) return null;
  return readVote(said.text, poll.choices);
}

async function askAgain(
  job: CouncilJob,
  poll: Poll,
  seat: Seat,
  own: RecordedCall[],
  latest: RecordedCall,
  context: RunContext,
): Promise<RecordedCall> {
  const orderFor = (inSession: boolean): CallOrder => ({
    seat,
    step: 'vote',
    round: latest.round,
    access: 'read-only',
    setting: { images: [] },
    keepsReserve: job.synthesize,
    session: inSession ? callSession(latest) : null,
    gaveUp: (text) => (readLateVote(text, poll.choices) === null ? noVote(seat) : null),
    ...lateVotePrompt(job, poll, seat, own, inSession),
  });
  // By the time of a retry, a follow-up may have taken the session to another question.
  const inSession = callSession(latest) !== null && context.callsFor(orderFor(true)).length === 0;
  const call = await context.call(orderFor(inSession));
  return inSession && call.error?.code === 'session_not_found' ? context.call(orderFor(false)) : call;
}

async function castBy(
  job: CouncilJob,
  poll: Poll,
  seat: Seat,
  own: RecordedCall[],
  context: RunContext,
): Promise<Cast> {
  const argued = arguedBy(job, poll, seat);
  const cast = (status: Ballot['status'], choice: string | null, error: Failure | null): Cast => ({
    ballot: { seat: seat.name, choice, status, ...(argued !== undefined && { argued }) },
    error,
  });
  const latest = own.at(-1);
  if (!latest || latest.error) return cast('failed', null, latest?.error ?? NEVER_ASKED);
  let vote = standingVote(poll, own);
  if (vote === null) {
    if (context.signal.aborted) return cast('failed', null, NEVER_ASKED);
    const call = await askAgain(job, poll, seat, own, latest, context);
    const { error } = call;
    if (error) {
      const cause = isOverBudget(call) ? 'The budget left no room to ask again.' : failureCause(error);
      if (!context.signal.aborted) context.warn(`The vote of ${seat.name} is missing. ${cause}`);
      return cast('unreadable', null, error);
    }
    vote = readLateVote(call.text, poll.choices);
  }
  return vote === ABSTAIN ? cast('abstained', null, null) : cast('voted', vote, null);
}

/** Asks again where it must, counts, and says whether enough votes are in. */
export async function collectVotes(
  job: CouncilJob,
  poll: Poll,
  { calls }: Discussion,
  context: RunContext,
): Promise<{ votes: Votes; verdict: Verdict }> {
  const callsOf = (seat: Seat): RecordedCall[] => calls.filter((call) => call.seat === seat.name);
  // A default seat that was never signed in is no member. One that loses its sign-in after it has spoken is.
  const wasNeverSeated = (seat: Seat): boolean =>
    callsOf(seat).length > 0 &&
    callsOf(seat).every(({ error }) => isDropped({ seat, error })) &&
    !job.earlier.some(({ turns }) => turns.some((turn) => turn.seat === seat.name));
  const casts = await mapLimited(
    job.seats.filter((seat) => !wasNeverSeated(seat)),
    job.concurrency,
    (seat) => castBy(job, poll, seat, callsOf(seat), context),
  );
  const votes = countVotes(
    poll.choices,
    casts.map(({ ballot }) => ballot),
  );
  const missing = casts.flatMap(({ ballot, error }) => (error ? { seat: ballot.seat, error } : []));
  const [first] = missing;
  const given = casts.length - missing.length;
  const isQuorate = given >= (job.quorum ?? casts.length);
  if (!first || (isQuorate && !missesExpected(poll, votes))) return { votes, verdict: { status: 'ok', error: null } };
  const shortfall = isQuorate ? `${poll.expected} did not win` : `the quorum is ${job.quorum ?? casts.length}`;
  const message = `${given} of ${count(casts.length, 'seat')} voted, and ${shortfall}. The vote of ${first.seat} is missing: ${failureCause(first.error)}`;
  return { votes, verdict: { status: 'partial', error: { ...first.error, message } } };
}
