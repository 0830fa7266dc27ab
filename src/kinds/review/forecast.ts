import { findManifest } from '../../agents';
import { instructionsFor } from '../../call/instructions';
import { count } from '../../core/text';
import { withShape } from '../../structured/structured-call';
import { REVIEW_SHAPE, SECOND_LOOK_SHAPE } from './findings/answer';
import { piecesFor } from './fit';
import { promptFor } from './prompt';
import type { ReviewJob } from './saved';
import { isFor } from './second-look/plan';
import { findingsToRecheck } from './second-look/prompt';
import { BATCH_SIZE } from './verify/verify';

/** A usual figure for code in English. */
const BYTES_PER_TOKEN = 4;

/** What the agents read on their own cannot be known beforehand. */
export function forecast(job: ReviewJob): string | null {
  const { seats, review } = job;
  const place = { root: review.root, stale: false };
  const prompts = review.parts.flatMap((part, index) =>
    seats
      .filter(({ name }) => isFor(part, name))
      .flatMap((seat) => piecesFor(job, part, seat).map((piece) => ({ seat, piece })))
      .map(({ seat, piece }) => {
        const { schema } = findingsToRecheck(review, piece, seat).length > 0 ? SECOND_LOOK_SHAPE : REVIEW_SHAPE;
        const prompt = withShape(promptFor(review, piece, index + 1, seat, place), schema);
        const bytes = Buffer.byteLength(instructionsFor(seat.agent, job) + prompt);
        return bytes / BYTES_PER_TOKEN + (findManifest(seat.agent).addedTokens ?? 0);
      }),
  );
  if (prompts.length === 0) return null;
  const tokens = Math.ceil(prompts.reduce((sum, each) => sum + each) / 100) * 100;
  const verifying = review.verify ? `, then 1 more for every ${BATCH_SIZE} findings` : '';
  return `This takes ${count(prompts.length, 'call')} with about ${count(tokens, 'token')} of prompt${verifying}.\nWhat the agents read comes on top.`;
}
