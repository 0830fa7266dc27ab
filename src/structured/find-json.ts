import { parseJson } from '../core/json';

/** A stretch of an answer that sets out to be JSON. */
export interface Candidate {
  text: string;
  /** Undefined if the text is damaged or cut off. */
  value: unknown;
}

// JSON escapes its newlines, so a fence on a line of its own is never inside a value.
const FENCE_LINE = /^[ \t]*(?:`{3,}|~{3,})[\w-]*[ \t]*\r?$/m;
/** Tells JSON, even badly written, from brackets in prose such as `[0, n)`. */
const OPENING = /\{\s*(?:["'}]|\w+\s*:)|\[\s*(?:(?:-?\d[\d.eE+-]*|true|false|null)\s*(?:,\s*|(?=\])))*["{[\]]/g;

/** Where the brackets opened at `start` close, or the end of the text if they never do. */
function endOfValue(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === '\\' ? 1 : 0;
    else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) return at + 1;
  }
  return text.length;
}

function whole(text: string): Candidate[] | undefined {
  const value = parseJson(text.trim());
  return value === undefined ? undefined : [{ text: text.trim(), value }];
}

function embedded(prose: string): Candidate[] {
  const candidates: Candidate[] = [];
  const opening = new RegExp(OPENING);
  for (let match = opening.exec(prose); match; match = opening.exec(prose)) {
    opening.lastIndex = endOfValue(prose, match.index);
    const text = prose.slice(match.index, opening.lastIndex);
    candidates.push({ text, value: parseJson(text) });
  }
  return candidates;
}

/** The outermost JSON values in an answer. A piece of a damaged value is never offered as if it were whole. */
export const findJson = (answer: string): Candidate[] =>
  whole(answer) ?? answer.split(FENCE_LINE).flatMap((section) => whole(section) ?? embedded(section));
