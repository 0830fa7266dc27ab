// What a fixer says of each finding, on lines of their own. The latest word on a finding counts.

const NUMBERS = String.raw`(#?\d+(?:(?:,? and|,| ?[&/]) ?#?\d+)*)`;
const LEAD = String.raw`^[ \t>*_#+\x60-]{0,8}(?:\d+[.)] [*_]{0,2})?`;
const DECLINED = new RegExp(String.raw`${LEAD}declined?(?: findings?)? ${NUMBERS}[\s*_:.–—-]+(\S.*)$`, 'gim');
const TEST = new RegExp(
  String.raw`${LEAD}(?:regression )?tests?(?: for)?(?: findings?)? ${NUMBERS}[*_ ]{0,3}[:–—-][*_]{0,2}[ \t]*(.*)(?:\s+\x60{3}\w*\r?\n(.+))?`,
  'gim',
);
const NO_TEST = /^[\W_]*(?:$|(?:none|no|not|n\/a|cannot|can't|skipped)(?![\w/-]))/i;

const numbersIn = (text = ''): number[] => (text.match(/\d+/g) ?? []).map(Number);

/** By number. A fixer that declines in other words is still heard, since the report quotes it. */
export const declinedIn = (account: string): Map<number, string> =>
  new Map(
    [...account.matchAll(DECLINED)].flatMap(([, numbers, reason = '']) =>
      numbersIn(numbers).map((number) => [number, reason.trim()] as const),
    ),
  );

/** Models put a command in backticks or a code block, and go on to explain it. */
function commandIn(line: string, rest: string, inBlock = ''): string {
  const text = rest.trim() || inBlock.trim();
  const inCode = /^(?:run:? )?(`+) ?(.+?) ?\1(?!`)/i.exec(text)?.[2];
  const isAllCode = /^[^a-z]*`/i.test(line);
  const isAllBold = /^[^a-z]*\*\*[^*]*\*\*\s*$/i.test(line);
  const bare = isAllCode || isAllBold ? text.replace(/`.*|\*\*$/, '') : text;
  return NO_TEST.test(text)
    ? ''
    : (inCode ?? bare.replace(/ (?:\([a-z]+ [^()]*\)|[–—] .*)\.?$/i, '')).replace(/^\$ /, '');
}

/** By number. A later "none" takes a test back. */
export function testsIn(account: string): Map<number, string> {
  const named = [...account.matchAll(TEST)].flatMap(([line, numbers, rest = '', inBlock]) =>
    numbersIn(numbers).map((number) => [number, commandIn(line, rest, inBlock)] as const),
  );
  return new Map([...new Map(named)].filter(([, command]) => command !== ''));
}
