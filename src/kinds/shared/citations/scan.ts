// Finds what looks like a citation in a model's Markdown. Every look around a path is bounded, so time is linear.

export interface Mention {
  /** As written. */
  path: string;
  line: number;
  endLine: number;
  /** The index of its row in the text. */
  row: number;
  /** Its row on either side, as far as that can bear on it, without the marks that wrap the citation. */
  before: string;
  after: string;
  /** Where `after` begins in the row. */
  end: number;
  inBlock: boolean;
  /** As in `a.ts:3,9`, where a quotation need fit only one. */
  isOneOfList: boolean;
}

const REACH = 300;

/** Chinese and Japanese prose has no space before a path. Brackets are for routes such as `app/(shop)/[id]/page.tsx`. */
const PATH =
  /(?:\b[A-Za-z]:(?=[\\/]))?(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}_@.~$+%/\\-]|(?<=[/\\])(?:\([\w.-]{1,40}\)(?=[/\\])|\[{1,2}[\w.-]{1,40}\]{1,2})){1,400}/gu;
const ADDRESS = /\b(?!file:)[a-z][a-z+-]{1,20}:\/\/[^\s)>`]*/gi;
const RANGE = String.raw`\d{1,9}(?:(?::\d{1,4}|C\d{1,4})?(?:[-–—‑]|\.\.| ?– ?)L?\d{1,9})?`;
const WORDED_RANGE = String.raw`(?:\d{1,3},\d{3}|\d{1,9})(?:(?: ?[-–—‑] ?| to | through )\d{1,9})?`;
const ENDS = String.raw`(?![\dA-Za-z]|\.\d)`;
const LINES_AFTER = [
  String.raw`[\x60*]{0,2}(?::L?|[#†]L| \(?L)(${RANGE}(?:,L?${RANGE}|, ${RANGE}(?=[\x60),])){0,20})(?::\d{1,4}|C\d{1,4})?${ENDS}`,
  String.raw`\((\d{1,9}),\d{1,4}\)`,
  String.raw`[\x60*"']{0,3}[,:]? (?:\(|at |on |around )?[Ll]ines?:? (${WORDED_RANGE})${ENDS}(?! (?:of|in) [\x60*]{0,3}[\w/.-]{1,200}\.\w)`,
].map((source) => new RegExp(source, 'y'));
const LINES_BEFORE = new RegExp(
  String.raw`\blines? (${WORDED_RANGE})[\x60*]{0,2} (?:of|in) (?:the )?(?:file )?[\x60*"'[]{0,3}$`,
  'i',
);
const LINK_TARGET = /^[`*]{0,3}\]\(<?(?:file:\/\/)?([^\n]{0,400}?)(?:[:#]L?\d[\dLC:-]{0,20})?>?\)(?!\/)/;
export const FENCE = /^[ \t>]{0,40}(`{3,}|~{3,})([^`]*)$/;

const matchAt = (pattern: RegExp, text: string, at: number): RegExpExecArray | null => {
  pattern.lastIndex = at;
  return pattern.exec(text);
};

/** After `line`, a comma parts thousands. After a colon it parts lines. */
function rangesIn(numbers: string, isWorded: boolean): [number, number][] {
  return (isWorded ? [numbers.replace(/^(\d{1,2}),/, '$1')] : [numbers])
    .flatMap((list) => list.split(','))
    .map((range) => {
      const [line = 0, end = line] = (range.replace(/[:C]\d+/, '').match(/\d+/g) ?? []).map(Number);
      return [line, Math.max(line, end)];
    });
}

function* mentionsInRow(text: string, row: number, inBlock: boolean): Generator<Mention> {
  const plain = text.replace(ADDRESS, (address) => '\0'.repeat(address.length));
  let from = 0;
  for (const { 0: token, index } of plain.matchAll(PATH)) {
    let path = token.replace(/(?<=\w)\.$/, '');
    if (index < from || !/[./\\]|file$/.test(path) || !/\p{L}/u.test(path)) continue;
    let before = plain.slice(Math.max(0, index - REACH), index);
    let end = index + path.length;
    const trailing = LINES_AFTER.map((pattern) => matchAt(pattern, plain, end)).find(Boolean);
    const leading = trailing ? null : LINES_BEFORE.exec(before.slice(-60));
    const [whole, numbers] = trailing ?? leading ?? [];
    if (!whole || !numbers) continue;
    if (trailing) end += whole.length;
    else before = before.slice(0, -whole.length);
    if (before.endsWith('file:') && path.startsWith('//')) [path, before] = [path.slice(2), before.slice(0, -5)];
    // Such as `v1.2:src/a.ts:3` or `node:fs/promises:3`, which are not in the working tree.
    else if (/\w:$/.test(before) && !before.endsWith('【F:')) continue;
    const link = LINK_TARGET.exec(plain.slice(end, end + 2 * REACH));
    if (link) {
      end += link[0].length;
      from = end;
      if (link[1]?.includes('\0')) continue;
      path = link[1] || path;
    }
    if (/\]\(<?$/.test(before)) end += /^>?\)/.exec(plain.slice(end, end + 2))?.[0].length ?? 0;
    end += /^[`*]{0,3}/.exec(plain.slice(end, end + 3))?.[0].length ?? 0;
    const after = plain.slice(end, end + REACH);
    before = before.replace(/\*{0,2}\[?`?$/, '');
    const ranges = rangesIn(numbers, /line/i.test(whole));
    const isOneOfList = ranges.length > 1 || /^, \d/.test(after);
    for (const [line, endLine] of ranges)
      if (line > 0) yield { path, line, endLine, row, before, after, end, inBlock, isOneOfList };
  }
}

export function* mentionsIn(rows: string[]): Generator<Mention> {
  let fence = '';
  for (const [row, text] of rows.entries()) {
    const [, marks, info = ''] = FENCE.exec(text) ?? [];
    if (marks && fence === '') fence = marks;
    else if (marks?.startsWith(fence) && info.trim() === '') fence = '';
    else if (/\d/.test(text)) yield* mentionsInRow(text, row, fence !== '');
  }
}

/** Each word that could name a file, with the text before and after it. */
export function* pathsIn(text: string): Generator<{ path: string; before: string; after: string }> {
  for (const { 0: token, index } of text.matchAll(PATH)) {
    if (!/\w\.[a-z]/i.test(token)) continue;
    const end = index + token.length;
    const [before, after] = [text.slice(Math.max(0, index - 100), index), text.slice(end, end + 60)];
    yield { path: token.replace(/\.$/, ''), before, after };
  }
}

/** Tells one citation of an answer from another. */
export const writtenAs = ({ path, line, endLine }: Mention): string =>
  `${path}:${line}${endLine > line ? `-${endLine}` : ''}`;
