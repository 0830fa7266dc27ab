// Reads a vote as models write it. A wrong reading decides something, and a missed one costs a short call. So in doubt
// there is no vote.

export const ABSTAIN = 'abstain';
const ABSTENTIONS = [ABSTAIN, 'i abstain', 'abstained', 'abstaining', 'abstention'];

const LINE_START = String.raw`^(?:(?:#{1,6}|[-+•]|\d{1,2}[.)]) ?){0,2}`;
const labelled = (noun: string): RegExp =>
  new RegExp(`${LINE_START}(?:(?:my )?(?:final )?(?:${noun})(?: is)?(?: ?[:=—–] ?| - |$)|i vote(?: for| to|:)? )(.*)$`);
const LABELS = { vote: labelled('vote'), recommendation: labelled('recommendation|vote') };

const FENCE = /^\s*(?:```|~~~)[^`]*$/;
/** What may stand under the last line of an answer. */
const TRAILER = /^(?:concluded\.?|[-=]*)$/;
/** A line that leads into someone else's vote, or into one that is only supposed. */
const LEADS_ELSEWHERE = /\b(?:participants?|they|their|said|says|wrote|writes|voted|quote|example|earlier|if|would)\b/;
const STARTS_REASON = /^(?: it)?(?:$|[.!,;:](?: |$)| ?[(—–。、]| --? | (?:because|since|as) | concluded\.?$)/;
const CONDITION =
  /\b(?:if|unless|otherwise|provided|assuming|actually|conditional(?:ly)?|only (?:after|once|when|with)|as long as)\b|\?/;
const CLAUSE_BREAK = /[.!,;:](?: |$)|[()—–/。、]| --? /;
const ALTERNATIVE = /(?:^| )(?:or|and|then|else|maybe|perhaps|possibly|vote) (?:(?:else|maybe|perhaps|possibly|for) )?/;

/** Without case, emphasis, quotation marks and ticks. */
const plain = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[*`"'“”‘’„«»「」[\]<>\\✅✔✓🗳]|\ufe0f|\u200b/gu, '')
    .replace(/_+/g, ' ')
    .replace(/\s+/g, ' ')
    .replace(/ (?=[.!,;:](?: |$))/g, '')
    .trim();

/** Two choices with the same spelling cannot be told apart in a vote. */
export const spelling = (text: string): string => plain(text).replace(/(?<=[\p{L}\d])-(?=[\p{L}\d])/gu, ' ');

export const isAbstention = (text: string): boolean => ABSTENTIONS.includes(spelling(text));

const wordsOf = (text: string): string => `${text.replace(/[^\p{L}\d]+/gu, ' ').trim()} `;

/** The choice with which `words` begin, where nothing but a reason follows it. */
function readChoice(words: string, choices: string[]): string | null {
  const text = spelling(words);
  const known = [
    ...choices.map((choice) => ({ choice, form: spelling(choice) })),
    ...ABSTENTIONS.map((form) => ({ choice: ABSTAIN, form })),
  ].sort((a, b) => b.form.length - a.form.length);
  const found = known.find(({ form }) => text.startsWith(form));
  if (!found) return null;
  const reason = text.slice(found.form.length);
  if (!STARTS_REASON.test(reason) || CONDITION.test(reason)) return null;
  const clauses = reason.split(CLAUSE_BREAK).map((clause) => clause.trim());
  const alternatives = clauses.flatMap((clause) => clause.split(ALTERNATIVE).slice(1));
  const isAlsoMeant = (form: string): boolean =>
    clauses.includes(form) ||
    alternatives.includes(form) ||
    clauses.some((clause) => `${clause} `.startsWith(`or ${form} `)) ||
    // "ship, later" beside the choice ship-later.
    (wordsOf(form).length > wordsOf(found.form).length && wordsOf(text).startsWith(wordsOf(form)));
  return known.some(({ choice, form }) => choice !== found.choice && isAlsoMeant(form)) ? null : found.choice;
}

interface Line {
  text: string;
  isQuoted: boolean;
}

function linesOf(answer: string): Line[] {
  let isInCode = false;
  const lines = answer
    // A vote may end a paragraph, and a fence may hold nothing else.
    .replace(
      /(?<=[^\d\s][.!。]) (?=[*_]{0,3}(?:my )?(?:final )?vote[*_]{0,3}:[^\n]{1,200}\s*$)/i,
      (space, at: number) => (/^\s*>|["“]/.test(answer.slice(answer.lastIndexOf('\n', at) + 1, at)) ? space : '\n'),
    )
    .replace(/^```\w*\r?\n(vote:.*)\r?\n```(?=\s*(?:CONCLUDED\s*)?(?![\s\S]))/im, '$1')
    .split(/\r\n?|\n/)
    .flatMap((line): Line[] => {
      if (!FENCE.test(line)) return [{ text: plain(line), isQuoted: isInCode || /^(?:\s*>| {4}|\t)/.test(line) }];
      isInCode = !isInCode;
      return [];
    });
  return lines.filter(({ text }) => !TRAILER.test(text));
}

/** One of `choices`, `ABSTAIN`, or null if the answer has no vote that is beyond doubt. */
export function readVote(answer: string, choices: string[], label: keyof typeof LABELS = 'vote'): string | null {
  const lines = linesOf(answer.trim());
  const votes = lines.flatMap(({ text, isQuoted }, first) => {
    const words = isQuoted ? undefined : LABELS[label].exec(text)?.[1];
    if (words === undefined) return [];
    // Under a heading, the choice has a line of its own.
    const last = words === '' ? first + 1 : first;
    const before = lines[first - 1]?.text ?? '';
    const isClosing = last === lines.length - 1;
    if (LEADS_ELSEWHERE.test(before) && (before.endsWith(':') || !isClosing)) return [];
    if (/^#* ?participant [a-p](?:, round \d+)?$/.test(before)) return [];
    const line = lines[last];
    return { first, last, isClosing, choice: line && !line.isQuoted ? readChoice(words || line.text, choices) : null };
  });
  const final = votes.at(-1);
  if (!final) return null;
  const standsAlone = final.isClosing && votes.at(-2)?.last !== final.first - 1;
  return standsAlone || votes.every(({ choice }) => choice === final.choice) ? final.choice : null;
}

/** Asked for nothing but its vote, a seat may give the bare choice. */
export const readLateVote = (answer: string, choices: string[]): string | null =>
  readVote(answer, choices) ?? (answer.trim().includes('\n') ? null : readChoice(answer, choices));

export const isVoteLine = (line: string): boolean => LABELS.vote.test(plain(line));
