// What a reader must know before believing the scores.
import { count } from '../../core/text';
import { isSeated } from '../shared/voices';
import type { EvalJob, JudgedCase } from './saved';
import { compared } from './scores';

const FEW_CASES = 20;

/** Those that are known before any call. */
export const standingCautions = ({ seats, judge }: Pick<EvalJob, 'seats' | 'judge'>): string[] => [
  ...(isSeated(judge.agent, seats)
    ? [`The judge, ${judge.name}, is also a seat, and may favour its own findings. Name another with --judge.`]
    : []),
  'If this code is public, the models may have seen it and its fixes.',
];

export const cautionsOf = (job: EvalJob, cases: JudgedCase[]): string[] =>
  compared(cases).length > 0 ? [...fewCases(cases), ...standingCautions(job)] : [];

export function fewCases(cases: JudgedCase[]): string[] {
  const { length } = compared(cases);
  return length > 0 && length < FEW_CASES
    ? [`With ${count(length, 'case')}, fewer than ${FEW_CASES}, the intervals are too wide to show much.`]
    : [];
}
