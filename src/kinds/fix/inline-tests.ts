// Rust and Zig keep tests in the file that they test, so only a part of such a file is a test.
import { extname } from 'node:path';
import { diffArrays } from 'diff';

interface Syntax {
  /** How a test, or an item that only tests use, begins. */
  start: string;
  /** Comments and literals, in which a bracket means nothing. */
  inert: string;
}

const QUOTED = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"?|'(?:\\[^][^'\n]{0,8}|[^'\\]|[\x80-\xff]{2,4})'`;
const SYNTAXES: Record<string, Syntax> = {
  '.rs': {
    start: String.raw`(?:#\[.*\]\s*){0,8}?#\[(?:cfg\((?:all\((?:[^()\n]*, *)?)?test\b|(?:\w+::)*(?:rs)?test\b)`,
    inert: String.raw`//.*|/\*[^]*?(?:\*/|(?![^]))|\b[bc]?r(?<hashes>#*)"[^]*?(?:"\k<hashes>|(?![^]))|${QUOTED}`,
  },
  '.zig': { start: String.raw`test\b`, inert: String.raw`//.*|\\\\.*|${QUOTED}` },
};

/** Past this many changed lines, comparing takes too long. */
const MAX_EDITS = 5000;

/** A line of code, or a whole test. */
interface Piece {
  text: string;
  isTest: boolean;
}

function piecesOf(source: string, { start, inert }: Syntax): Piece[] {
  const pieces: Piece[] = [];
  let [done, depth, isInTest] = [0, 0, false];
  const takeUpTo = (end: number): void => {
    const text = source.slice(done, end);
    for (const part of isInTest ? [text] : text.split(/(?<=\n)/))
      if (part) pieces.push({ text: part.endsWith('\n') ? part : `${part}\n`, isTest: isInTest });
    [done, depth, isInTest] = [end, 0, !isInTest];
  };
  const tokens = new RegExp(String.raw`${inert}|^(?<start>[ \t]*)(?=${start})|[()[\]{};]`, 'gm');
  for (const { 0: token, index, groups } of source.matchAll(tokens)) {
    if (groups?.start !== undefined && !isInTest && index >= done) takeUpTo(index);
    if (!isInTest || token.length !== 1) continue;
    if ('([{'.includes(token)) depth++;
    if (')]}'.includes(token)) depth--;
    // An attribute on a field, or on an arm of a match, begins no item.
    if (depth < 0) isInTest = false;
    else if (depth === 0 && '};'.includes(token)) takeUpTo(source.indexOf('\n', index) + 1 || source.length);
  }
  isInTest = false;
  takeUpTo(source.length);
  return pieces;
}

export const mayHoldTests = (path: string): boolean => extname(path) in SYNTAXES;

/** The old code with the new tests, and those of them that changed. Undefined if none did. Texts are Latin-1. */
export function withNewTests(path: string, old: string, patched: string): { text: string; tests: string } | undefined {
  const syntax = SYNTAXES[extname(path)];
  if (!syntax) return undefined;
  const runs = diffArrays(piecesOf(old, syntax), piecesOf(patched, syntax), {
    comparator: (a, b) => a.text === b.text && a.isTest === b.isTest,
    maxEditLength: MAX_EDITS,
  });
  const joined = (pieces: Piece[]): string => pieces.map(({ text }) => text).join('');
  const tests = runs?.flatMap(({ added, value }) => value.filter(({ isTest }) => added && isTest));
  if (!runs || !tests?.length) return undefined;
  const kept = runs.flatMap(({ added, removed, value }) => value.filter(({ isTest }) => !(isTest ? removed : added)));
  return { text: joined(kept), tests: joined(tests) };
}
