import { oneLine, paragraphs } from '../../../core/text';
import { compareSeverity } from '../severity';
import type { Finding } from './finding';
import { accountsOf } from './identity';
import { isSameFix, type Placed } from './same-fix';
import { isSameProblem, plainTitle } from './same-problem';

type Group = [Placed, ...Placed[]];

export function isSamePlace(a: Finding, b: Finding): boolean {
  if (a.file !== b.file) return false;
  if (a.line === null || b.line === null) return a.line === b.line;
  return a.line <= (b.endLine ?? b.line) && b.line <= (a.endLine ?? a.line);
}

/** A seat that lists two findings means two, unless it repeats itself in two parts of the change. */
function belongTogether(a: Finding, b: Finding): boolean {
  if (!isSamePlace(a, b)) return false;
  if (a.seats[0] !== b.seats[0]) return isSameProblem(a, b);
  return a.title === b.title && a.explanation === b.explanation;
}

/** Each of the two holds findings with one fix, so any of them speaks for the rest. */
function areOneFault(some: Group, others: Group): boolean {
  if (!some.some((a) => others.some((b) => isSamePlace(a, b)))) return false;
  const pairs = some.flatMap((a) => others.map((b) => ({ sameSeat: a.seats[0] === b.seats[0], a, b })));
  const ofOneSeat = pairs.filter(({ sameSeat }) => sameSeat);
  return (ofOneSeat.length ? ofOneSeat : pairs).some(({ a, b }) => belongTogether(a, b));
}

function groupBy<T>(items: T[], fits: (members: T[], item: T) => boolean): [T, ...T[]][] {
  const groups: [T, ...T[]][] = [];
  for (const item of items) {
    const group = groups.find((members) => fits(members, item));
    if (group) group.push(item);
    else groups.push([item]);
  }
  return groups;
}

/** `group` starts with its worst finding, whose words lead. The others' titles follow, for readers of one field. */
function combine(group: Group, seatOrder: string[]): Finding {
  const [{ replaced: _, ...worst }] = group;
  const checked = group.filter(({ located }) => located);
  // A replacement is right only for its own lines, so it brings them along.
  const placed = checked.find(({ replacement }) => replacement) ?? checked[0] ?? worst;
  const { file, line, endLine, quote, located, occurrence, replacement = null } = placed;
  const otherTitles = group
    .filter((finding) => plainTitle(finding) !== plainTitle(worst))
    .map(({ seats, title }) => `As ${seats[0]} put it: ${oneLine(title, 200)}`);
  return {
    ...worst,
    explanation: paragraphs(worst.explanation, otherTitles.join('\n')),
    suggestion: group.find(({ suggestion }) => suggestion)?.suggestion ?? null,
    replacement,
    file,
    line,
    endLine,
    quote,
    located,
    occurrence,
    accounts: [...new Map(group.flatMap(accountsOf).map((account) => [JSON.stringify(account), account])).values()],
    seats: seatOrder.filter((seat) => group.some(({ seats }) => seats.includes(seat))),
  };
}

function comparePlace(a: Finding, b: Finding): number {
  if (a.file === b.file) return (a.line ?? 0) - (b.line ?? 0);
  return (a.file ?? '') < (b.file ?? '') ? -1 : 1;
}

export const worstFirst = (a: Finding, b: Finding): number =>
  compareSeverity(a.severity, b.severity) || comparePlace(a, b);

/** Takes findings of one seat each, and returns them merged, worst first. None is dropped for standing alone. */
export function mergeFindings(findings: Placed[], seatOrder: string[]): Finding[] {
  const bySeverity = findings.toSorted((a, b) => compareSeverity(a.severity, b.severity));
  const fixes = groupBy(bySeverity, (members, finding) => members.some((member) => isSameFix(member, finding)));
  const faults = groupBy(fixes, (members, fix) => members.every((member) => areOneFault(member, fix)));
  return faults.map(([first, ...rest]) => combine([...first, ...rest.flat()], seatOrder)).sort(worstFirst);
}
