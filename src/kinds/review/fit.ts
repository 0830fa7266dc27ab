import { instructionsFor } from '../../call/instructions';
import type { Seat } from '../../core/agent';
import { withShape } from '../../structured/structured-call';
import { type Piece, piecesWithin } from './change/pieces';
import { shapeWithVerdicts } from './findings/answer';
import { otherFiles, promptFor } from './prompt';
import type { Part, ReviewJob } from './saved';

/** Numbered code takes more tokens than prose. */
const BYTES_PER_TOKEN = 3;
const MAX_ANSWER_TOKENS = 16_000;
/** Less of a change than this cannot be judged. */
export const SMALLEST_PIECE_BYTES = 1000;

/**
 * The pieces that fit the seat's context beside the instructions and an answer. Empty if none would.
 * It depends on the saved job alone, so that a retry makes the same pieces.
 */
export function piecesFor(job: ReviewJob, part: Part, seat: Seat): Piece[] {
  const { contextTokens } = seat.agent;
  if (!contextTokens) return [part];
  const { review } = job;
  const frame = promptFor(review, { files: part.files, text: '', path: [], begins: part }, 1, seat, {
    root: review.root,
    stale: true,
  });
  const around = [
    instructionsFor(seat.agent, job),
    withShape(frame, shapeWithVerdicts(job.review).schema),
    otherFiles(review, { files: [], text: '' }),
  ];
  const promptTokens = contextTokens - Math.min(contextTokens / 4, MAX_ANSWER_TOKENS);
  const room = promptTokens * BYTES_PER_TOKEN - Buffer.byteLength(around.join(''));
  return room < Math.min(SMALLEST_PIECE_BYTES, part.text.length) ? [] : piecesWithin(part, room);
}
