import type { Seat } from '../../core/agent';
import { mapLimited } from '../../core/concurrency';
import type { RecordedCall, RunContext } from '../../core/job';
import type { SeatReport } from '../shared/quorum';
import type { CouncilJob, Turn } from './saved';

export interface Discussion {
  /** Whole answers only: an error or a cut-off text is nobody's opinion. */
  turns: Turn[];
  /** Those too that failed, in the order of their rounds. */
  calls: RecordedCall[];
  reports: SeatReport[];
  ending: string;
}

export const firstRound = ({ earlier }: CouncilJob): number =>
  Math.max(0, ...earlier.flatMap(({ turns }) => turns.map(({ round }) => round))) + 1;

export const wholeTurns = (
  calls: Pick<RecordedCall, 'seat' | 'round' | 'text' | 'status' | 'cited' | 'model'>[],
): Turn[] =>
  calls
    .filter(({ status }) => status === 'ok')
    .map(({ seat, round, text, cited, model }) => ({ seat, round, text, cited, model }));

/** Each seat's latest call says whether it answered. */
export const seatReports = (job: CouncilJob, calls: RecordedCall[]): SeatReport[] =>
  job.seats.flatMap((seat) => {
    const latest = calls.findLast((call) => call.seat === seat.name);
    return latest ? { seat, error: latest.error } : [];
  });

/** Seats that may write take turns, so that each sees the others' edits whole. */
export async function askAll(
  job: CouncilJob,
  context: RunContext,
  ask: (seat: Seat) => Promise<RecordedCall>,
): Promise<RecordedCall[]> {
  const concurrency = job.access === 'read-only' ? job.concurrency : 1;
  const calls = await mapLimited(job.seats, concurrency, async (seat) =>
    context.signal.aborted ? undefined : ask(seat),
  );
  return calls.filter((call) => call !== undefined);
}
