import { instructionsFor } from '../../call/instructions';
import { count } from '../../core/text';
import { promptFor } from './prompt';
import type { ReviewJob } from './saved';
import { isFor } from './second-look/plan';
import { BATCH_SIZE } from './verify/verify';

/** A usual figure for code in English. */
const BYTES_PER_TOKEN = 4;

/** What the agents read on their own, and their vendors' system prompts, cannot be known beforehand. */
export function forecast(job: ReviewJob): string | null {
  const { seats, review } = job;
  const place = { root: review.root, stale: false };
  const prompts = review.parts.flatMap((part, index) =>
    seats
      .filter(({ name }) => isFor(part, name))
      .map((seat) =>
        Buffer.byteLength(instructionsFor(seat.agent, job) + promptFor(review, part, index + 1, seat, place)),
      ),
  );
  if (prompts.length === 0) return null;
  const tokens = Math.ceil(prompts.reduce((sum, bytes) => sum + bytes) / BYTES_PER_TOKEN / 100) * 100;
  const verifying = review.verify ? `, then 1 more for every ${BATCH_SIZE} findings` : '';
  return `This takes ${count(prompts.length, 'call')} with about ${count(tokens, 'token')} of prompt${verifying}. What the agents read comes on top.`;
}
