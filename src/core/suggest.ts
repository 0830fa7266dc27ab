import { closest, distance } from 'fastest-levenshtein';

const simplified = (name: string): string => name.toLowerCase().replace(/[-_]/g, '');

/** Two swapped letters count as two edits. */
const isClose = (a: string, b: string): boolean =>
  distance(a, b) <= Math.max(a.length, b.length) / 4 ||
  (distance(a, b) <= 2 && String([...a].sort()) === String([...b].sort()));

/** The valid name that was most likely meant, if any is close. */
export function nearest(wrong: string, valid: string[]): string | undefined {
  const typed = simplified(wrong);
  const names = new Map(valid.map((name) => [simplified(name), name]));
  const best = closest(typed, [...names.keys()]) ?? '';
  if (isClose(typed, best)) return names.get(best);
  return typed.length > 2
    ? valid.find((name) => simplified(name).endsWith(typed) || simplified(name).startsWith(typed))
    : undefined;
}

export function suggestion(wrong: string, valid: string[]): string {
  const meant = nearest(wrong, valid);
  return `${meant ? `Did you mean ${meant}? ` : ''}The choices are: ${valid.join(', ')}.`;
}
