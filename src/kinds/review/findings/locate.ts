import { resolve } from 'node:path';
import { squeezed } from '../../../core/text';
import { redactorFor } from '../../../secrets/redactor';
import { hasInlineData } from '../change/inline-data';
import { linesBetween } from '../change/snapshots';
import type { ReviewJob, Snapshot, Stretch } from '../saved';
import type { Claim } from './answer';
import { findQuote, isTrivial, type Span } from './find-quote';
import { fitIndentation } from './indentation';
import type { Placed } from './same-fix';
import { pathWithin, Sources } from './sources';

export type Locator = (claim: Claim) => Promise<Omit<Placed, 'seats'>>;

/** The files that a model may have meant, likeliest first. None lies outside the repository. */
export function candidatesFor(named: string, { cwd, review: { root, snapshots } }: ReviewJob): string[] {
  const changed = snapshots.map(({ path }) => path);
  const tidied = named
    .replace(/^[`"]|[`"]$|^file:\/\//g, '')
    .replace(/(?::\d+(?:[-:]\d+)?|#L\d+)$/, '')
    .replaceAll('\\@', '@')
    .replaceAll('\\', '/');
  const spellings = [named, tidied, tidied.replace(/^[ab]\//, '')];
  const resolved = spellings.flatMap((path) =>
    [root, cwd].flatMap((from) => pathWithin(root, resolve(from, path)) ?? []),
  );
  const ending = `/${tidied.replace(/^\.?\//, '')}`.toLowerCase();
  const alike = changed.filter((path) => `/${path.toLowerCase()}`.endsWith(ending));
  const exact = [named, ...resolved].filter((path) => changed.includes(path));
  return [...new Set([...exact, ...resolved, ...(alike.length === 1 ? alike : [])])];
}

const gapBetween = (a: Span, b: Span): number => Math.max(0, a.line - b.endLine, b.line - a.endLine);

type Placement = Span & Pick<Placed, 'occurrence' | 'replacement' | 'replaced'>;

const claimedSpan = ({ line, endLine }: Claim): Span => ({ line: line ?? 1, endLine: endLine ?? 1 });

const nearestTo = (claimed: Span, places: Span[]): Span =>
  places.reduce((best, place) => (gapBetween(place, claimed) < gapBetween(best, claimed) ? place : best));

/** Keeps the claimed lines if they exist and the quote is on them; else moves to the nearest place where it is. */
function placeInNewCode(claim: Claim, quote: string, stretches: Stretch[]): Placement | null {
  const places = findQuote(stretches, quote);
  if (!places.length) return null;
  const claimed = claimedSpan(claim);
  const nearest = nearestTo(claimed, places);
  const existing = linesBetween(stretches, claimed.line, claimed.endLine);
  const holds =
    claim.line !== null &&
    gapBetween(nearest, claimed) === 0 &&
    existing.has(claimed.line) &&
    existing.has(claimed.endLine);
  if (!holds && isTrivial(quote)) return null;
  const span = holds ? claimed : nearest;
  // A replacement for other lines than were meant would break the code with one click.
  const replaced = [...linesBetween(stretches, span.line, span.endLine).values()];
  const isQuoted = squeezed(replaced.join('')) === squeezed(quote) && lengthOf(span) === lengthOf(claimed);
  // Nor can a reviewer write out data that it never saw.
  const isSure = (holds || isQuoted) && replaced.length === lengthOf(span) + 1 && !hasInlineData(replaced);
  const replacement = isSure && claim.replacement ? fitIndentation(claim.replacement, replaced) : null;
  const occurrence = places.filter(({ line }) => line < nearest.line).length;
  return { ...span, ...(occurrence > 0 && { occurrence }), replacement, ...(replacement !== null && { replaced }) };
}

const lengthOf = ({ line, endLine }: Span): number => endLine - line;

function placeInRemovedCode(claim: Claim, quote: string, snapshot: Snapshot | undefined): Placement | null {
  if (isTrivial(quote)) return null;
  const places = (snapshot?.before ?? []).flatMap(({ text, lines }) =>
    findQuote([{ start: 0, text }], quote.replace(/^ *-(?!-)/gm, '')).flatMap((span) => {
      const line = lines[span.line];
      return line ? { line, endLine: line } : [];
    }),
  );
  return places.length ? { ...nearestTo(claimedSpan(claim), places), replacement: null } : null;
}

/** Gemini is shown a backslash before each at sign, and may copy it. */
export const withoutAtEscapes = (text: string): string => text.replaceAll('\\@', '@');

function unescaped(claim: Claim): Claim {
  const plain = (text: string | null | undefined): string | null => (text ? withoutAtEscapes(text) : null);
  const [title, explanation] = [withoutAtEscapes(claim.title), withoutAtEscapes(claim.explanation)];
  const [suggestion, quote, replacement] = [plain(claim.suggestion), plain(claim.quote), plain(claim.replacement)];
  return { ...claim, title, explanation, suggestion, quote, replacement };
}

function place(claim: Claim, stretches: Stretch[], snapshot: Snapshot | undefined): (Claim & Placement) | null {
  const hasOwnEscapes = stretches.some(({ text }) => text.includes('\\@'));
  for (const reading of hasOwnEscapes ? [claim, unescaped(claim)] : [unescaped(claim)]) {
    const { quote } = reading;
    const found = quote && (placeInNewCode(reading, quote, stretches) ?? placeInRemovedCode(reading, quote, snapshot));
    if (found) return { ...reading, ...found };
  }
  return null;
}

const MARKDOWN = /\.(?:md|mdx|markdown)$/i;
const withoutMarks = (text: string): string => text.replace(/[`*_]/g, '');

/** Models quote prose as it reads, without ticks and emphasis. The quote becomes the real lines, which a second look can find. */
function placeInProse(claim: Claim, stretches: Stretch[]): (Claim & Placement) | null {
  const unmarked = stretches.map(({ start, text }) => ({ start, text: withoutMarks(text) }));
  const words = withoutMarks(withoutAtEscapes(claim.quote ?? ''));
  const places = isTrivial(words) ? [] : findQuote(unmarked, words);
  if (!places.length) return null;
  const span = nearestTo(claimedSpan(claim), places);
  const lines = [...linesBetween(stretches, span.line, span.endLine).values()];
  if (hasInlineData(lines)) return null;
  return place({ ...claim, ...span, quote: lines.join('\n'), replacement: null }, stretches, undefined);
}

export function createLocator(job: ReviewJob, sources = new Sources(job.review, redactorFor(job))): Locator {
  return async (claim) => {
    let existing: string | undefined;
    for (const file of claim.file === null ? [] : candidatesFor(claim.file, job)) {
      const stretches = await sources.read(file);
      const isProse = MARKDOWN.test(file) || job.review.asked?.plan !== undefined;
      const placed =
        stretches &&
        (place(claim, stretches, sources.snapshots.get(file)) ?? (isProse ? placeInProse(claim, stretches) : null));
      if (placed) return { ...placed, file, located: true };
      if (stretches) existing ??= file;
    }
    return { ...claim, file: existing ?? claim.file, replacement: null, located: false };
  };
}
