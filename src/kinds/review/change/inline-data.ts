// Data that stands among code, such as a notebook's plots. No model can read it, and it costs a token for every few characters.
import { withCommas } from '../../../core/text';

const MIN_LENGTH = 1000;
/** About as much data as `MIN_LENGTH`. */
const MIN_WRAPPED_LINES = 16;

const run = (characters: string, before = `(?<![${characters}])`): RegExp =>
  new RegExp(`${before}[${characters}]{${MIN_LENGTH}}[${characters}]*`, 'g');

/** The backslash is for JSON's `\n` and `\/`. None of these has room for a call or a string, so none can hide code. */
const ENCODED = run(String.raw`\w+/\\-`);
const DECLARED = [
  run(String.raw`\w+/\\%&#;-`, '(?<=;base64,)'),
  run('A-Za-z0-9+/,;', String.raw`(?<="mappings\\?": ?\\?")`),
  run(String.raw`\d\s.,+eMmLlHhVvCcSsQqTtAaZz-`, String.raw`(?<=\b(?:d|points)=\\?["'])`),
];
/** Base64 in lines of equal length, or a step of an SVG path, bare or as a string in a list. */
const WRAPPED = /^\s*["']?(?:[A-Za-z0-9+/]{60,}={0,2}|[MLCQ] [\d. -]+|z)(?:\\n)?["']?,?\s*$/;

export const PLACEHOLDER = /\[[\d,]+ (?:characters|lines) of inline data left out\]/;

const placeholder = (amount: number, unit: string): string => `[${withCommas(amount)} ${unit} of inline data left out]`;
const forRun = ({ length }: string): string => placeholder(length, 'characters');

/** A hunk may show only a part of a block, so its size does not say which it is. */
export const sizeless = (text: string): string =>
  text.replace(new RegExp(PLACEHOLDER, 'g'), (found) => found.replace(/[\d,]+/, ''));

export function withoutInlineData(line: string): string {
  if (line.length < MIN_LENGTH) return line;
  return DECLARED.reduce((text, pattern) => text.replace(pattern, forRun), line).replace(ENCODED, (data) =>
    /\d/.test(data) && /[a-z]/i.test(data) ? forRun(data) : data,
  );
}

/** Line for line, with null for one that an earlier placeholder stands for. Each line may begin with a diff's sign. */
export function linesWithoutData(lines: string[], signLength: 0 | 1 = 0): (string | null)[] {
  const signAt = (at: number): string | undefined => lines[at]?.slice(0, signLength);
  const textAt = (at: number): string => lines[at]?.slice(signLength) ?? '';
  const shown: (string | null)[] = [];
  while (shown.length < lines.length) {
    const start = shown.length;
    let end = start;
    while (signAt(end) === signAt(start) && textAt(end).length < MIN_LENGTH && WRAPPED.test(textAt(end))) end++;
    const isBlock = end - start >= MIN_WRAPPED_LINES;
    shown.push(signAt(start) + (isBlock ? placeholder(end - start, 'lines') : withoutInlineData(textAt(start))));
    for (let at = start + 1; at < end; at++) shown.push(isBlock ? null : (lines[at] ?? ''));
  }
  return shown;
}

export const hasInlineData = (lines: string[], signLength: 0 | 1 = 0): boolean =>
  linesWithoutData(lines, signLength).some((line, at) => line !== lines[at]);
