import { digest } from '../../../core/digest';
import { oncePerObject } from '../../../core/once';
import { squeezed } from '../../../core/text';
import { linesBetween } from '../change/snapshots';
import type { Stretch } from '../saved';
import { findQuote, overlap, type Span, spanOf } from './find-quote';
import type { Anchor, Finding } from './finding';

// Tells in a later version whether a finding's code is still what it was, and where it went.

type Quoted = Pick<Finding, 'quote' | 'occurrence' | 'anchor'>;
type Place = Span & Required<Pick<Anchor, 'lines' | 'above' | 'below'>>;

/** Without white space, so that a formatter's run is no fix. */
const shortDigest = (lines: (string | undefined)[]): string => digest(squeezed(lines.join(''))).slice(0, 8);

function placesOf(stretches: Stretch[], quote: string | null): Place[] {
  const spans = quote ? findQuote(stretches, quote) : [];
  const text = linesBetween(stretches, (spans[0]?.line ?? 0) - 1, (spans.at(-1)?.endLine ?? 0) + 1);
  return spans.map(({ line, endLine }) => ({
    line,
    endLine,
    lines: shortDigest(Array.from({ length: endLine - line + 1 }, (_, index) => text.get(line + index))),
    above: shortDigest([text.get(line - 1)]),
    below: shortDigest([text.get(endLine + 1)]),
  }));
}

/** All that a finding without a place can be said to be about. */
export const fileAnchor = oncePerObject(
  (stretches: Stretch[]): Anchor => ({ file: shortDigest(stretches.map(({ text }) => text)) }),
);

export function anchorOf(finding: Finding, stretches: Stretch[]): Anchor {
  const span = finding.located && spanOf(finding);
  if (!span) return fileAnchor(stretches);
  const places = placesOf(stretches, finding.quote);
  const own = places.find((place) => overlap(place, span));
  if (!own) return { copies: 0 };
  const { lines, above, below } = own;
  return { lines, above, below, copies: places.filter((place) => place.lines === lines).length };
}

/** Where the quoted lines stand now, if they are as they were. Equal lines are told apart by their neighbours. */
export function findAnchored({ quote, anchor, occurrence = 0 }: Quoted, stretches: Stretch[]): Span | undefined {
  const places = placesOf(stretches, quote);
  if (!anchor?.lines) return anchor ? undefined : (places[occurrence] ?? places.at(-1));
  const likeness = ({ above, below }: Place): number => Number(above === anchor.above) + Number(below === anchor.below);
  const equal = places.filter(({ lines }) => lines === anchor.lines);
  const best = equal.reduce((most, place) => Math.max(most, likeness(place)), 0);
  // With a copy missing, one that stands in other company is the twin of the line that went.
  if (equal.length < (anchor.copies ?? 1) && best < 2) return undefined;
  const likeliest = equal.filter((place) => likeness(place) === best);
  return likeliest.find((place) => place === places[occurrence]) ?? likeliest.at(-1);
}
