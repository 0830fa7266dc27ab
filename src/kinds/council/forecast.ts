import { count } from '../../core/text';
import type { CouncilJob } from './saved';

export function forecast({ kind, seats, rounds, synthesize, schema, poll, budget }: CouncilJob): string {
  const turns = seats.length * (kind === 'debate' ? rounds : 1);
  const parts = [
    {
      calls: turns,
      words: kind === 'debate' ? `${count(rounds, 'round')} of ${count(seats.length, 'seat')}` : count(turns, 'answer'),
    },
    poll && { calls: seats.length, words: '1 more for each seat that forgets to vote' },
    synthesize && { calls: 1, words: 'the synthesis' },
    schema && { calls: 1, words: '1 more if its JSON needs mending' },
  ].filter((part) => typeof part === 'object');
  const most = parts.reduce((sum, { calls }) => sum + calls, 0);
  if (budget?.calls && budget.calls < most)
    return `This takes up to ${count(budget.calls, 'call')}, which is its budget. Without one it could take ${most}.`;
  return `This takes ${kind === 'debate' || poll || schema ? 'up to ' : ''}${count(most, 'call')}: ${parts.map(({ words }) => words).join(', ')}.`;
}
