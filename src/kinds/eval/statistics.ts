// Limit: several bugs of one commit count as if they were independent.

/** The normal quantile that leaves 2.5% on either side. */
const Z = 1.959963984540054;

/** The 95% Wilson score interval. With no trial, anything is possible. */
export function wilsonInterval(hits: number, trials: number): [low: number, high: number] {
  if (trials === 0) return [0, 1];
  const centre = (hits + (Z * Z) / 2) / (trials + Z * Z);
  const reach = (Z / (trials + Z * Z)) * Math.sqrt((hits * (trials - hits)) / trials + (Z * Z) / 4);
  return [hits === 0 ? 0 : centre - reach, hits === trials ? 1 : centre + reach];
}

/**
 * McNemar's exact test, on the bugs that only one of two seats caught: how often two equal seats would differ so much.
 * It is two-sided, since the leader is picked after the fact.
 */
export function pairedChance(wins: number, losses: number): number {
  const trials = wins + losses;
  let tail = 0;
  // As logarithms, since 2 to the power of the trials can overflow.
  let term = -trials * Math.LN2;
  for (let fewer = 0; fewer <= Math.min(wins, losses); fewer++) {
    tail += Math.exp(term);
    term += Math.log((trials - fewer) / (fewer + 1));
  }
  return Math.min(1, 2 * tail);
}
