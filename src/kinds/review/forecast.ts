import { count } from '../../core/text';
import { promptTokens, roundedSum } from '../shared/tokens';
import { REVIEW_SHAPE, SECOND_LOOK_SHAPE } from './findings/answer';
import { piecesFor } from './fit';
import { promptFor } from './prompt';
import type { ReviewJob } from './saved';
import { isFor } from './second-look/plan';
import { findingsToRecheck } from './second-look/prompt';
import { BATCH_SIZE } from './verify/verify';

/** For each call of a reviewer. */
export function reviewPromptTokens(job: ReviewJob): number[] {
  const { seats, review } = job;
  const place = { root: review.root, stale: false };
  return review.parts.flatMap((part, index) =>
    seats
      .filter(({ name }) => isFor(part, name))
      .flatMap((seat) => piecesFor(job, part, seat).map((piece) => ({ seat, piece })))
      .map(({ seat, piece }) => {
        const { schema } = findingsToRecheck(review, piece, seat).length > 0 ? SECOND_LOOK_SHAPE : REVIEW_SHAPE;
        return promptTokens(job, seat, promptFor(review, piece, index + 1, seat, place), schema);
      }),
  );
}

/** What the agents read on their own cannot be known beforehand. */
export function forecast(job: ReviewJob): string | null {
  const prompts = reviewPromptTokens(job);
  if (prompts.length === 0) return null;
  const verifying = job.review.verify ? `, then 1 more for every ${BATCH_SIZE} findings` : '';
  return `This takes ${count(prompts.length, 'call')} with about ${count(roundedSum(prompts), 'token')} of prompt${verifying}.\nWhat the agents read comes on top.`;
}
