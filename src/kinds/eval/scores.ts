// What each seat and each combination caught. It all comes from the same reviews.
import { sumKnown, totalUsage } from '../../core/format';
import type { Usage } from '../../core/result';
import type { JudgedCase, Score } from './saved';
import { pairedChance, wilsonInterval } from './statistics';

const MAX_COMBINED_SEATS = 4;
const SIGNIFICANCE = 0.05;

export const compared = (cases: JudgedCase[]): JudgedCase[] => cases.filter(({ status }) => status === 'compared');

const countedBugs = (cases: JudgedCase[]): { commit: string; fix: string; caughtBy: string[] }[] =>
  compared(cases).flatMap(({ commit, bugs }) =>
    bugs.flatMap(({ fix, verdict }) => (verdict ? { commit, fix, caughtBy: verdict.caughtBy } : [])),
  );

const tokensIn = ({ inputTokens, outputTokens }: Usage): number | null => sumKnown([inputTokens, outputTokens]);

export function scoreOf(seats: string[], cases: JudgedCase[]): Score {
  const isOwn = (seat: string): boolean => seats.includes(seat);
  const bugs = countedBugs(cases);
  const caught = bugs.filter(({ caughtBy }) => caughtBy.some(isOwn));
  const reviews = compared(cases).flatMap((each) => each.reviews.filter(({ seat }) => isOwn(seat)));
  const matched = new Set(cases.flatMap((each) => each.bugs.flatMap(({ verdict }) => verdict?.matches ?? [])));
  const lacking = (figure: (usage: Usage) => number | null): string[] =>
    seats.filter((name) => reviews.some(({ seat, usage }) => seat === name && figure(usage) === null));
  const usage = totalUsage(reviews);
  return {
    seats,
    caught: caught.length,
    of: bugs.length,
    interval: wilsonInterval(caught.length, bugs.length),
    only: caught.filter(({ caughtBy }) => caughtBy.every(isOwn)).map(({ commit, fix }) => ({ commit, fix })),
    otherFindings: reviews.flatMap(({ findings }) => findings).filter(({ id = '' }) => !matched.has(id)).length,
    tokens: tokensIn(usage),
    costUsd: usage.costUsd,
    uncounted: lacking(tokensIn),
    unpriced: lacking(({ costUsd }) => costUsd),
  };
}

function combinations(seats: string[], size: number): string[][] {
  if (size === 0) return [[]];
  return seats.flatMap((seat, index) => combinations(seats.slice(index + 1), size - 1).map((rest) => [seat, ...rest]));
}

export function scoresOf(seats: string[], cases: JudgedCase[]): Score[] {
  const sizes = seats.length > MAX_COMBINED_SEATS ? [1] : seats.map((_, index) => index + 1);
  return sizes.flatMap((size) => combinations(seats, size)).map((group) => scoreOf(group, cases));
}

/** The seat that is ahead of every other by more than chance, if there is one. */
export function bestSeat(seats: string[], cases: JudgedCase[]): string | null {
  const bugs = countedBugs(cases);
  const winsOver = (one: string, other: string): number =>
    bugs.filter(({ caughtBy }) => caughtBy.includes(one) && !caughtBy.includes(other)).length;
  const leads = (one: string, other: string): boolean => {
    const [wins, losses] = [winsOver(one, other), winsOver(other, one)];
    return wins > losses && pairedChance(wins, losses) <= SIGNIFICANCE;
  };
  if (seats.length < 2) return null;
  return seats.find((one) => seats.every((other) => other === one || leads(one, other))) ?? null;
}
