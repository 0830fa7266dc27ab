// How far a patch's check can be believed.
import { oneLine } from '../../core/text';
import type { Check } from './saved';

export const passesBothWays = ({ passed, bentBy }: Check): boolean => passed && !bentBy;

/** Lower is better: sound or unchecked, bent, failed. */
export const rankOf = ({ check }: { check: Check | null }): number =>
  check?.passed === false ? 2 : check?.bentBy ? 1 : 0;

/** The patches that may win: those of the best rank, unless they failed. */
export function contenders<Patch extends { check: Check | null }>(patches: Patch[]): Patch[] {
  const best = Math.min(1, ...patches.map(rankOf));
  return patches.filter((patch) => rankOf(patch) === best);
}

/** Follows the words that name a patch. */
export const bentWords = (files: string[]): string =>
  `passes only with its own edits to ${oneLine(files.join(', '), 600)}. With those as they were, the check fails`;
