// The vote in words. The terminal, the transcript and the page all take them from here.
import { findManifest } from '../../../agents/index';
import type { Seat } from '../../../core/agent';
import { count, paragraphs } from '../../../core/text';
import type { Ballot, CouncilJob, Votes } from '../saved';
import { isMissing } from './count';

const code = (name: string): string => `\`${name.replaceAll('`', "'")}\``;

function together(names: string[]): string {
  const all = names.map(code);
  return all.length < 2 ? all.join('') : `${all.slice(0, -1).join(', ')} and ${all.at(-1)}`;
}

const seatsOf = (ballots: Ballot[]): string => together(ballots.map(({ seat }) => seat));

export function headline({ ballots, tally, winner }: Votes): string {
  if (winner !== null) return `${code(winner)} wins, with ${tally[winner]} of ${count(ballots.length, 'vote')}.`;
  const needed = Math.floor(ballots.length / 2) + 1;
  if (ballots.length === 0) return 'No winner: no seat voted.';
  return `No winner: a choice needs ${needed} of ${count(ballots.length, 'vote')}.`;
}

function tallyLines({ ballots, tally, winner }: Votes): string[] {
  const chosen = Object.entries(tally)
    .sort(([, a], [, b]) => b - a)
    .map(([choice, amount]) => {
      const voters = seatsOf(ballots.filter((ballot) => ballot.choice === choice));
      const dissent = winner !== null && choice !== winner ? ', in dissent' : '';
      return amount === 0 ? `${code(choice)}: 0` : `${code(choice)}: ${amount}, from ${voters}${dissent}`;
    });
  const others = Object.entries({ abstained: 'Abstained', unreadable: 'Named no choice', failed: 'Failed' }).flatMap(
    ([status, words]) => {
      const own = ballots.filter((ballot) => ballot.status === status);
      return own.length > 0 ? `${words}: ${seatsOf(own)}` : [];
    },
  );
  return [...chosen, ...others];
}

function sharedVendors({ seats }: CouncilJob, { ballots }: Votes): string[] {
  // Two servers or commands of one sort may have anything behind them.
  const vendorOf = ({ agent }: Seat): string => (findManifest(agent).vendor ? agent.provider : agent.profile);
  const voters = seats.filter(({ name }) => ballots.some((ballot) => ballot.seat === name && !isMissing(ballot)));
  return [...new Set(voters.map(vendorOf))]
    .map((vendor) => voters.filter((seat) => vendorOf(seat) === vendor).map(({ name }) => name))
    .filter((names) => names.length > 1)
    .map((names) => `${together(names)} share a vendor, so their votes are not independent.`);
}

function openings({ ballots, tally }: Votes): string[] {
  const sides = ballots.flatMap(({ seat, argued }) =>
    argued === undefined ? [] : `${code(seat)} for ${code(argued)}`,
  );
  if (sides.length === 0) return [];
  const undealt = Object.keys(tally).filter((choice) => !ballots.some(({ argued }) => argued === choice));
  return [
    `The openings were assigned: ${sides.join(', ')}.`,
    ...(undealt.length > 0 ? [`No seat opened for ${together(undealt)}.`] : []),
  ];
}

function againstTheVote({ winner, recommended }: Votes): string | false {
  if (recommended === undefined || recommended === winner) return false;
  if (recommended === null) return 'The synthesis names no single choice, so it may not agree with the vote.';
  return winner === null
    ? `The synthesis recommends ${code(recommended)}, which did not win the vote.`
    : `The synthesis goes against the vote: it recommends ${code(recommended)}.`;
}

export function describeVotes(job: CouncilJob, votes: Votes): { headline: string; tally: string[]; notes: string[] } {
  const expected = job.poll?.expected;
  const notes = [
    expected !== undefined && expected !== votes.winner && `${code(expected)} was expected, and did not win.`,
    againstTheVote(votes),
    ...sharedVendors(job, votes),
    ...openings(votes),
  ];
  return { headline: headline(votes), tally: tallyLines(votes), notes: notes.filter((note) => note !== false) };
}

export function renderVotes(job: CouncilJob, votes: Votes): string {
  const words = describeVotes(job, votes);
  return paragraphs(words.headline, words.tally.map((line) => `- ${line}`).join('\n'), ...words.notes);
}

/** A synthesis, led by the vote if there was one. */
export const ledByVotes = (job: CouncilJob, votes: Votes | undefined, synthesis: string): string =>
  votes ? paragraphs('## Vote', renderVotes(job, votes), '---', synthesis) : synthesis;
