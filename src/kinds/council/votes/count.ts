import type { Ballot, Poll, Votes } from '../saved';

/** Every ballot counts towards the half that a winner must pass, also one without a choice. */
export function countVotes(choices: string[], ballots: Ballot[]): Votes {
  const counts = choices.map(
    (choice) => [choice, ballots.filter((ballot) => ballot.choice === choice).length] as const,
  );
  const winner = counts.find(([, amount]) => amount * 2 > ballots.length)?.[0] ?? null;
  return { ballots, tally: Object.fromEntries(counts), winner };
}

export const isMissing = ({ status }: Ballot): boolean => status === 'unreadable' || status === 'failed';

export const missesExpected = ({ expected }: Poll, { winner }: Votes): boolean =>
  expected !== undefined && winner !== expected;

/** With a vote missing the run is partial instead, since a retry may still turn it. */
export const failsGate = (poll: Poll, votes: Votes): boolean =>
  missesExpected(poll, votes) && votes.ballots.length > 0 && !votes.ballots.some(isMissing);
