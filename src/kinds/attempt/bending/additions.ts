// Edits that cannot turn a failing check into a passing one. A doubt costs only a run of the check, so each rule is narrow.
import { posix } from 'node:path';
import { diffLines } from 'diff';

const MAX_CHANGED_LINES = 2000;

/** Neighbouring changed lines, and the unchanged text that follows them. */
interface Edit {
  removed: string;
  added: string;
  rest: string;
}

function editsOf(before: string, after: string): Edit[] {
  const parts = diffLines(before, after, { maxEditLength: MAX_CHANGED_LINES });
  if (!parts) return [{ removed: before, added: after, rest: '' }];
  const edits: Edit[] = [];
  for (const { added, removed, value } of parts) {
    const last = edits.at(-1);
    const edit = last && !last.rest ? last : { removed: '', added: '', rest: '' };
    if (edit !== last) edits.push(edit);
    edit[added ? 'added' : removed ? 'removed' : 'rest'] += value;
  }
  return edits;
}

const linesOf = (text: string): string[] => text.split('\n').filter((line) => line.trim());
const countOf = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

const REACHES_OTHERS = [
  /\.only\b|\bonly: |\bf(it|describe)[ (]|\bfocus\b/,
  /\b_?exit!?\b(?! ?\(?[1-9])|\bexitCode\b|\bTestMain\b|\bfunc init\(|\bpytest_\w+/i,
  /\b(assert|expect|should|process|global|globalThis|exports|prototype|unittest|pytest|sys)\.[\w.]{1,80} ?=[^=]/,
  /\b(require\.cache|sys\.modules|uncaughtException)\b/,
];

/** Whether a test's text may stop or sway the tests that run with it. */
export const reachesOthers = (text: string): boolean => REACHES_OTHERS.some((pattern) => pattern.test(text));

const TEST_START =
  /^((test|it|describe)[ (]|(async )?def test|func Test|#\[(\w+::)?test\]|(async )?fn |@Test\b|(public )?void |(assert|expect)[\w.!]*(\(| [^=])|[})\];]+$|end$|\/\/|# )/;
const DEFINITION = /\b(?:def|fn|func|void) \w+\(/g;
const indentOf = (line: string): number => line.length - line.trimStart().length;

function isWholeTests(added: string, before: string): boolean {
  const lines = linesOf(added);
  const depth = indentOf(lines[0] ?? '');
  return (
    lines.every((line) => indentOf(line) > depth || TEST_START.test(line.trim())) &&
    countOf(added, /[({[]/g) === countOf(added, /[)}\]]/g) &&
    // A second test of the same name replaces the first.
    !added.match(DEFINITION)?.some((name) => before.includes(name)) &&
    !/\b(skip\w*|xfail|ignore|return|mock\w*|(before|after)(Each|All)?)\b|\/\*|\w\.\w+ ?=[^=]/i.test(added) &&
    !reachesOthers(added)
  );
}

export const onlyAddsTests = (before: string, after: string): boolean =>
  editsOf(before, after).every(({ removed, added }) => !removed && isWholeTests(added, before));

const ESCAPE =
  /\|\||[;|]|^\t[@+]*-|\b(true|exit|echo|return|if\w*|filter\w*|remove\w*|exclude\w*|ignore\w*|skip\w*|disabled|will_fail)\b/im;
const DEPENDENCY =
  /^\s*(<\/?(dependency|dependencies|groupId|artifactId|version|scope)>|(\w*[iI]mplementation|api|\w+Only)[ (])/;
const HEAD = /^(?:[\w./-]+(?= *[:?]?=| *:)|set\(\w+)/gm;
const wordsOf = (text: string): string[] => text.replace(/#.*/g, '').match(/[^\s\\()]+/g) ?? [];

function keepsWords({ removed, added }: Edit): boolean {
  const wanted = wordsOf(removed);
  return wordsOf(added).reduce((found, word) => found + Number(word === wanted[found]), 0) === wanted.length;
}

function onlyLists(edit: Edit, before: string, names: Set<string>): boolean {
  const { removed, added, rest } = edit;
  const heads = (text: string): string[] => text.match(HEAD) ?? [];
  const newHeads = heads(added).filter((head) => !heads(removed).includes(head));
  // A second rule or value replaces the first, and a rule in the midst of another takes its recipe.
  if (newHeads.some((head) => rest.startsWith('\t') || heads(before).includes(head))) return false;
  const known = new Set(wordsOf(removed));
  const isListing = (line: string): boolean =>
    line.split(/[^\w-]+/).some((word) => names.has(word)) ||
    wordsOf(line).every((word) => known.has(word)) ||
    (newHeads.length > 0 && line.startsWith('\t'));
  return keepsWords(edit) && !ESCAPE.test(added) && linesOf(added).every(isListing);
}

/** A build file with only those edits that name a dependency, or put one of `newFiles` on a list. */
export function withListingsOnly(before: string, after: string, newFiles: string[]): string {
  const names = new Set(
    newFiles.map((path) => posix.parse(path.endsWith('/CMakeLists.txt') ? posix.dirname(path) : path).name),
  );
  const stays = (edit: Edit): boolean =>
    linesOf(edit.removed + edit.added).every((line) => DEPENDENCY.test(line)) || onlyLists(edit, before, names);
  return editsOf(before, after)
    .map((edit) => (stays(edit) ? edit.added : edit.removed) + edit.rest)
    .join('');
}
