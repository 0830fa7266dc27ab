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

export const soundsLikeFix = (subject: string): boolean => MENDS.test(subject) && !NO_BUG.test(subject);
