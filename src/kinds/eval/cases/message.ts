// What a commit's message says about a bug.
import { oneLine, withoutControls } from '../../../core/text';

const MAX_SUMMARY_LENGTH = 200;

export const subjectOf = (message: string): string =>
  oneLine(withoutControls(message.split('\n', 1)[0] ?? ''), MAX_SUMMARY_LENGTH);

const BLAME =
  /(?:^[ \t]*fixes|\b(?:introduced|broken|caused|regressed)[ -](?:in|by|with|since)|\bregression (?:in|from|of|since)):?/;
const COMMIT_ID = /\s+(?:commit\s+|\S{1,200}\/commit\/)?[`'"(]?([0-9a-f]{7,64})\b/;
const NAMING = new RegExp(BLAME.source + COMMIT_ID.source, 'gim');

/** The starts of the ids that it blames. One may be something else, such as the number of a ticket. */
export const blamedIn = (message: string): string[] =>
  [...message.matchAll(NAMING)].flatMap(([, start]) => start?.toLowerCase() ?? []);

const MENDS = /\b((bug|hot)?fix(e[sd]|ing)?|bug|regression|crash(es)?)\b/i;
/** The type or scope of a conventional commit, or a word for something that no user would meet. */
const NO_BUG =
  /^(revert|merge)\b|^(docs?|tests?|style|chore|ci|build|refactor)[(:!]|\((docs?|tests?|ci|deps)\)|\b(typos?|spelling|grammar|lint(er|ing)?|whitespace|indentation|flaky|readme|changelog|warnings?)\b/i;

/** "Format" and "type" count only where they stand alone, since a date's format or a value's type can be a bug. */
const COSMETIC = [
  /\b(docs|documentation|docstrings?|[jt]sdoc|javadoc|rustdoc|man ?pages?)\b/i,
  /^(types?|typings?)[(:]|\((types?|typings?)\)|\b(typings?|type[ -](hints?|annotations?|stubs?)|mypy|pyright)\b/i,
  /\b(ruff|flake8|pep ?8|eslint|prettier|clippy|checkpatch|(go|rust)fmt|clang-format|cod(e|ing)[ -](style|formatting))\b/i,
  /(^|: )fix(e[sd])?:? (the |some )?(format(ting)?|style|types?|comments?|doc)\W*(\(#\d+\))?$/i,
];
const OF_A_TEST = /^fix(e[sd])?:? (\S+ )?tests?\b/i;

/** About documentation, types or formatting. */
const soundsCosmetic = (subject: string): boolean =>
  COSMETIC.some((words) => words.test(subject)) && !/\b(crash|regression)/i.test(subject);

export const soundsLikeFix = (subject: string): boolean =>
  MENDS.test(subject) && !NO_BUG.test(subject) && !OF_A_TEST.test(subject) && !soundsCosmetic(subject);
