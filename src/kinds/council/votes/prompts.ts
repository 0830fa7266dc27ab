import argueWording from '../../../../systemprompts/council/argue.txt';
import choiceForm from '../../../../systemprompts/council/form-choice.txt';
import voteWording from '../../../../systemprompts/council/vote.txt';
import againWording from '../../../../systemprompts/council/vote-again.txt';
import countWording from '../../../../systemprompts/council/vote-count.txt';
import replayWording from '../../../../systemprompts/structured/replay.txt';
import type { Seat } from '../../../core/agent';
import { fence } from '../../../core/fence';
import type { CallOrder, RecordedCall } from '../../../core/job';
import { fill, paragraphs } from '../../../core/text';
import { redactorFor } from '../../../secrets/redactor';
import { dealLabels } from '../../shared/labels';
import { withoutFraming } from '../../shared/material';
import { wholeTurns } from '../discussion';
import { currentTopic } from '../history';
import type { CouncilJob, Poll, Votes } from '../saved';
import { arguedBy, choicesFor } from './choices';

const listed = (choices: string[]): string => choices.map((choice) => `- ${choice}`).join('\n');

/** The end of a seat's prompt, if there is a vote. */
export function voteRequest(job: CouncilJob, seat: Seat, round?: number): string | undefined {
  const { poll } = job;
  if (!poll) return undefined;
  const choice = round === poll.arguedIn ? arguedBy(job, poll, seat) : undefined;
  return paragraphs(
    choice !== undefined && fill(argueWording, { choice }),
    fill(voteWording, { choices: listed(choicesFor(job, poll, seat)) }),
  );
}

/** Outside its session, a seat gets the question without its attachments, and its own last words. */
export function lateVotePrompt(
  job: CouncilJob,
  poll: Poll,
  seat: Seat,
  own: RecordedCall[],
  inSession: boolean,
): Pick<CallOrder, 'prompt' | 'dependsOn'> {
  const topic = currentTopic(job);
  // Where rounds were added to the same question, its position may stand in an earlier part.
  const before = job.topic === '' ? (job.earlier.at(-1)?.turns ?? []) : [];
  const answers = [...before.filter((turn) => turn.seat === seat.name), ...wholeTurns(own)].slice(-2);
  const { tag, text } = fence([
    { label: 'the question', text: withoutFraming(topic).words },
    ...answers.map((call) => ({
      label: call.round === poll.arguedIn ? 'your answer, for a side that you were given' : 'your answer',
      text: redactorFor(job).content(call.text),
    })),
  ]);
  const replay = !inSession && paragraphs(fill(replayWording, { tag }), text);
  const request = fill(voteWording, { choices: listed(choicesFor(job, poll, seat)) });
  return { prompt: paragraphs(replay, againWording.trim(), request), dependsOn: tag };
}

/** The ballots under their labels, for a model. */
export function anonymousCount(job: CouncilJob, { ballots }: Votes): string {
  const labels = dealLabels(job);
  return ballots
    .map(({ seat, choice, status, argued }) => {
      const vote = choice !== null ? `voted for "${choice}"` : status === 'abstained' ? status : 'gave no vote';
      return `${labels.get(seat)} ${vote}${argued === undefined ? '' : ` (and was told to open for "${argued}")`}`;
    })
    .sort()
    .join('; ');
}

/** The end of the synthesizer's prompt. */
export const countNote = (job: CouncilJob, votes: Votes): string =>
  paragraphs(
    fill(countWording, { count: anonymousCount(job, votes) }),
    !job.schema && fill(choiceForm, { choices: listed(Object.keys(votes.tally).sort()) }),
  );
