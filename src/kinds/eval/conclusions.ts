// The scores, in sentences.
import type { Seat } from '../../core/agent';
import { formatCost, formatTokens } from '../../core/format';
import { count, shellWord } from '../../core/text';
import { isSameVoice } from '../shared/voices';
import type { EvalJob, JudgedCase, Score } from './saved';
import { bestSeat, compared, scoreOf } from './scores';

type Seated = Pick<EvalJob, 'seats'>;

export const percent = (fraction = 0): string => `${Math.round(100 * fraction)}%`;

export const describeInterval = ({ interval: [low, high] }: Score): string =>
  `${percent(low).slice(0, -1)}–${percent(high)}`;

export const asTokens = (tokens: number): string | null =>
  formatTokens({ inputTokens: Math.round(tokens), outputTokens: null, costUsd: null });

export const asDollars = (costUsd: number): string | null =>
  formatCost({ inputTokens: null, outputTokens: null, costUsd });

/** A seat's cost, shared among so many bugs. Null unless it reported all of it. */
function costPer({ tokens, costUsd, uncounted, unpriced }: Score, bugs: number): string | null {
  const figures = [
    tokens !== null && uncounted.length === 0 && asTokens(tokens / bugs),
    costUsd !== null && unpriced.length === 0 && asDollars(costUsd / bugs),
  ];
  return figures.filter(Boolean).join(' and ') || null;
}

interface Step {
  seat: Seat;
  further: number;
  alone: Score;
}

/** The seat that caught most, then each time the one that adds most. The cheaper wins a tie. */
function steps({ seats }: Seated, cases: JudgedCase[]): Step[] {
  const taken: Step[] = [];
  while (taken.length < Math.min(seats.length, 3)) {
    const names = taken.map(({ seat }) => seat.name);
    const before = scoreOf(names, cases).caught;
    const candidates = seats
      .filter(({ name }) => !names.includes(name))
      .map((seat) => ({
        seat,
        further: scoreOf([...names, seat.name], cases).caught - before,
        alone: scoreOf([seat.name], cases),
      }))
      .sort((a, b) => b.further - a.further || (a.alone.tokens ?? 0) - (b.alone.tokens ?? 0));
    taken.push(...candidates.slice(0, 1));
  }
  return taken;
}

function describeStep({ seat, further, alone }: Step, ordinal: string): string {
  const cost = costPer(alone, further || 1);
  const added = further === 0 ? 'no bug' : count(further, 'bug');
  const price = !cost ? 'an unknown cost' : further > 1 ? `${cost} each` : cost;
  return `a ${ordinal} seat, ${seat.name}, added ${added} for ${price}`;
}

function control({ roleName, name }: Seat): string {
  const spec = `${roleName ? `${roleName}=` : ''}${name.replace(/#\d+$/, '')}`;
  return `A union never loses, so the fair control is the leading seat twice: run the same cases with \`--agents ${shellWord(`${spec},${spec}`)}\`.`;
}

/** The first is the verdict. */
export function conclusions(job: Seated, cases: JudgedCase[]): string[] {
  const [first, second, third] = steps(job, cases);
  if (!first || compared(cases).length === 0) return ['No case was compared, so nothing was measured.'];
  const { name } = first.seat;
  const caught = `caught ${first.alone.caught} of ${count(first.alone.of, 'bug')}`;
  if (!second) return [`${name} ${caught}.`];
  if (first.further === 0)
    return [`No seat caught any of the ${count(first.alone.of, 'bug')}, so this run cannot tell which is best.`];
  const best = bestSeat(
    job.seats.map((seat) => seat.name),
    cases,
  );
  const added = [describeStep(second, 'second'), third && describeStep(third, 'third')].filter(Boolean).join('; ');
  const isControl = isSameVoice(first.seat.agent, second.seat.agent) && first.seat.roleName === second.seat.roleName;
  return [
    best
      ? `${best} is best: it is ahead of every other seat by more than chance.`
      : 'This run cannot tell which seat is best: no lead is larger than chance would give.',
    `${name} ${caught} alone; ${added}.`,
    ...(isControl ? [] : [control(first.seat)]),
  ];
}
