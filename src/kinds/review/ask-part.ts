import type { Seat } from '../../core/agent';
import type { Failure } from '../../core/errors';
import type { CallOrder, RunContext } from '../../core/job';
import { count } from '../../core/text';
import type { Breaker } from '../shared/breaker';
import { halves, type Piece } from './change/pieces';
import type { Checkout } from './checkout';
import type { PartReport } from './coverage';
import { REVIEW_SHAPE, type ReviewAnswer, shapeWithVerdicts } from './findings/answer';
import { SMALLEST_PIECE_BYTES } from './fit';
import { promptFor } from './prompt';
import type { ReviewSpec } from './saved';
import { findingsToRecheck } from './second-look/prompt';

const MAX_HALVINGS = 5;
/** One piece may hold a very long line. After a second, the fault is not the length of the change. */
const MAX_HOPELESS_PIECES = 2;

export interface Asking {
  spec: ReviewSpec;
  context: RunContext;
  breaker: Breaker;
  checkout(): Promise<Checkout>;
}

const noRoom = ({ agent: { profile, contextTokens = 0 } }: Seat): Failure => ({
  code: 'too_large',
  message: `The instructions, rules and focus leave no room for the change in the ${count(contextTokens, 'token')} of ${profile}.`,
  hint: "Raise the model's context and the profile's contextTokens, or try --no-rules.",
});

function joinAnswers(answers: ReviewAnswer[]): ReviewAnswer | null {
  const [first] = answers;
  if (!first || answers.length === 1) return first ?? null;
  return {
    ...first,
    summary: [...new Set(answers.map(({ summary }) => summary))].filter(Boolean).join(' '),
    claims: answers.flatMap(({ claims }) => claims),
    earlier: answers.flatMap(({ earlier }) => earlier),
  };
}

/** One seat's review of one part, piece by piece. A piece that is refused as too long is halved and sent again. */
export async function askPart(asking: Asking, seat: Seat, part: number, pieces: Piece[]): Promise<PartReport> {
  const { spec, context, breaker } = asking;
  if (pieces.length === 0)
    return { seat, part, answer: null, error: noRoom(seat), missed: spec.parts[part - 1]?.files ?? [] };
  const answers: ReviewAnswer[] = [];
  const failures: { error: Failure; files: string[] }[] = [];
  const hopeless: Failure[] = [];

  const labelOf = (path: number[]): Pick<CallOrder, 'step' | 'round' | 'dependsOn'> => ({
    step: 'review',
    round: part,
    dependsOn: path.join('.'),
  });
  const isAnswered = (path: number[]): boolean => context.isAnswered({ ...labelOf(path), seat, prompt: '' });
  const hasAnsweredHalf = (path: number[], halvings: number): boolean =>
    halvings < MAX_HALVINGS &&
    [1, 2].some((half) => isAnswered([...path, half]) || hasAnsweredHalf([...path, half], halvings + 1));

  async function ask(piece: Piece, halvings: number): Promise<void> {
    const { path = [], files } = piece;
    const askHalves = async (both: Piece[]): Promise<void> => {
      for (const half of both) await ask(half, halvings + 1);
    };
    // A retry would pay for that half again if the whole were taken this time.
    if (hasAnsweredHalf(path, halvings)) return askHalves(halves(piece));
    const obstacle = hopeless[MAX_HOPELESS_PIECES - 1];
    if (obstacle && !isAnswered(path)) return void failures.push({ error: obstacle, files });

    const shape = findingsToRecheck(spec, piece, seat).length > 0 ? shapeWithVerdicts(spec) : REVIEW_SHAPE;
    const { value, error, wasRefusedAsLong } = await breaker.ask(seat, shape, async () => {
      const place = await asking.checkout();
      return { ...labelOf(path), prompt: promptFor(spec, piece, part, seat, place), copy: place.copy };
    });
    if (value) answers.push(value);
    if (!error) return;
    if (wasRefusedAsLong) {
      const both = halvings < MAX_HALVINGS && piece.text.length > 2 * SMALLEST_PIECE_BYTES ? halves(piece) : [];
      if (both.length > 0) {
        context.warn(`${seat.name} refused a part as too long, so it was split. State contextTokens in its profile.`);
        return askHalves(both);
      }
      hopeless.push(error);
    }
    failures.push({ error, files });
  }

  for (const piece of pieces) await ask(piece, 0);
  const missed = failures.flatMap(({ files }) => files);
  return { seat, part, answer: joinAnswers(answers), error: failures[0]?.error ?? null, missed };
}
