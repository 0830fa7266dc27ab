// An attempt that another kind of job runs as one of its rounds, and that must end with one patch.
import type { Outcome, RunContext } from '../../core/job';
import type { Changes } from '../../git/shapes';
import { withOrders } from '../shared/orders';
import { sharingSetup } from './check';
import { candidatesOf } from './choose';
import type { Candidate } from './judge';
import { runAttempt } from './run';
import type { AttemptFields, AttemptJob } from './saved';
import { rankOf } from './standing';

const sizeOf = ({ changes }: Candidate): number => changes.additions + changes.deletions;

/** Where nothing chose between the patches, as when all failed the check, the next step still needs one. */
const fallback = (candidates: Candidate[]): Candidate | undefined =>
  candidates.toSorted((a, b) => rankOf(a) - rankOf(b) || sizeOf(a) - sizeOf(b))[0];

interface Turn {
  job: AttemptJob;
  round: number;
  /** The patch so far. */
  base: Changes | undefined;
  /** It is changed in place, and `save` is called. */
  own: Partial<AttemptFields>;
  save(): void;
  /** Runs more on the chosen patch, while the set-up's work is still at hand. */
  examine(patch: Candidate, context: RunContext): Promise<void>;
}

export async function bestPatch(
  { job, round, base, own, save, examine }: Turn,
  context: RunContext,
): Promise<{ patch: Candidate | undefined; outcome: Outcome }> {
  const settled = own.winner;
  const inRound = withOrders(
    context,
    (order) => ({ ...order, round }),
    (fields) => {
      Object.assign(own, fields);
      save();
    },
  );
  // What followed a winner was paid for, so its round is only recalled, and checked again if that is wanted.
  const [asked, kept] = settled
    ? [
        { ...job, judged: false },
        { ...own, checkOnly: true },
      ]
    : [job, own];
  return sharingSetup(inRound, async () => {
    const outcome = await runAttempt(asked, inRound, kept, base);
    if (outcome.status === 'cancelled' || (outcome.status === 'failed' && !settled))
      return { patch: undefined, outcome };
    const candidates = candidatesOf(own.work ?? []);
    const winner = settled ?? outcome.winner;
    const patch = candidates.find(({ seat }) => seat === winner) ?? fallback(candidates);
    own.winner = patch?.seat ?? null;
    save();
    for (const { seat, error } of own.work ?? []) if (error) context.warn(`${seat} did not finish. ${error.message}`);
    if (patch) await examine(patch, inRound);
    return { patch, outcome };
  });
}
