import type { Seat } from '../../core/agent';
import type { CallOrder, RecordedCall, RunContext } from '../../core/job';
import { isOverBudget } from '../../core/job';
import { count } from '../../core/text';
import { isDropped } from '../shared/quorum';
import { askAll, type Discussion, firstRound, seatReports, wholeTurns } from './discussion';
import { debatePrompt } from './prompts';
import type { CouncilJob } from './saved';
import { isVoteLine } from './votes/read-vote';

/** The whole of the last line. Models like to add emphasis or a full stop. */
const CONCLUSION = /^[*_]*CONCLUDED[*_]*\.?[*_]*$/;

const BUDGET_ENDING = 'Its budget left no room for another turn.';

export function readReply(text: string): { concludes: boolean; substance: string } {
  const lines = text.trim().split('\n');
  const last = lines.length - 1;
  // Told to end with each of two lines, a model may put either last.
  const at = isVoteLine(lines[last] ?? '') ? lines.findLastIndex((line, index) => index < last && line.trim()) : last;
  const concludes = CONCLUSION.test(lines[at]?.trim() ?? '');
  return { concludes, substance: (concludes ? lines.toSpliced(at, 1) : lines).join('\n').trim() };
}

const isShort = (job: CouncilJob, { text }: RecordedCall): boolean =>
  [...readReply(text).substance.slice(0, job.minLength * 2)].length < job.minLength;

const isBlind = (job: CouncilJob, round: number): boolean => round === 1 && job.opening === 'blind';

/** A blind "Yes." and a blind "No." are short, but have yet to be heard. */
const bringsSomething = (job: CouncilJob, call: RecordedCall): boolean =>
  call.status === 'ok' &&
  readReply(call.text).substance !== '' &&
  (isBlind(job, call.round) || call.round === job.poll?.arguedIn || !isShort(job, call));

function debaterStanding(job: CouncilJob, seat: Seat, calls: RecordedCall[]): 'debating' | 'done' | 'left' {
  const lastTwo = calls.filter((call) => call.seat === seat.name).slice(-2);
  const latest = lastTwo.at(-1);
  if (!latest) return 'debating';
  const twice = (holds: (call: RecordedCall) => boolean): boolean => lastTwo.length === 2 && lastTwo.every(holds);
  if (latest.error)
    return isDropped({ seat, error: latest.error }) || twice(({ error }) => error !== null) ? 'left' : 'debating';
  // A seat that has only argued the side that it was given has yet to speak its mind.
  if (latest.round === job.poll?.arguedIn) return 'debating';
  return readReply(latest.text).concludes || twice((call) => !call.error && isShort(job, call)) ? 'done' : 'debating';
}

/** Appends to `calls`, and returns why the debate ended. */
async function holdRounds(job: CouncilJob, context: RunContext, calls: RecordedCall[]): Promise<string> {
  const debaters = (): Seat[] => job.seats.filter((seat) => debaterStanding(job, seat, calls) === 'debating');
  const first = firstRound(job);
  for (let round = first; round < first + job.rounds; round++) {
    const orderFor = (seat: Seat): CallOrder => ({
      seat,
      step: 'turn',
      round,
      keepsReserve: job.synthesize,
      ...debatePrompt(job, seat, round, wholeTurns(calls)),
    });
    if (isBlind(job, round)) {
      calls.push(...(await askAll(job, context, (seat) => context.call(orderFor(seat)))));
      if (calls.some(isOverBudget)) return BUDGET_ENDING;
    } else {
      for (const seat of debaters()) {
        if (context.signal.aborted) break;
        const order = orderFor(seat);
        const problem = context.tooLarge(seat, order.prompt);
        if (problem) {
          context.warn(`The debate stopped in round ${round}, as the transcript has grown too long. ${problem}`);
          return `The transcript grew past the prompt limit of a seat in round ${round}.`;
        }
        const call = await context.call(order);
        // A seat that has spoken keeps its standing.
        if (!isOverBudget(call) || !calls.some((each) => each.seat === seat.name)) calls.push(call);
        if (isOverBudget(call)) return BUDGET_ENDING;
      }
    }
    if (context.signal.aborted) return 'It was stopped.';
    if (job.seats.every((seat) => debaterStanding(job, seat, calls) === 'left')) return 'Every debater failed.';
    if (debaters().length === 0) return `Every debater was done after round ${round}.`;
    const getsAnotherTry = (call: RecordedCall): boolean =>
      call.error !== null && debaters().some(({ name }) => name === call.seat);
    if (!calls.some((call) => call.round === round && (bringsSomething(job, call) || getsAnotherTry(call))))
      return `Round ${round} brought nothing new.`;
  }
  return `The limit of ${count(job.rounds, 'round')} was reached.`;
}

export async function holdDebate(job: CouncilJob, context: RunContext): Promise<Discussion> {
  const calls: RecordedCall[] = [];
  const ending = await holdRounds(job, context, calls);
  const reports = seatReports(job, calls);
  for (const { seat, error } of reports) {
    const missed = calls.filter((call) => call.seat === seat.name && call.error);
    if (!error)
      for (const call of missed) context.warn(`${seat.name} missed round ${call.round}: ${call.error?.message}`);
    else if (debaterStanding(job, seat, calls) === 'left' && !isDropped({ seat, error })) {
      context.warn(`${seat.name} left the debate after failing twice in a row.`);
    }
  }
  return { turns: wholeTurns(calls), calls, reports, ending };
}
