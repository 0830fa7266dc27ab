import type { Finding } from './finding';

/** What is compared of a finding. */
export type Wording = Pick<Finding, 'title' | 'explanation' | 'quote'>;

type Weights = Map<string, number>;

const FUNCTION_WORDS = new Set(
  `a after all also an and any are as at be because been before being but by can could do does for from had has have if in
  instead into is it its may might must no not of on or should so than that the their them then there these they this
  through to was were when where which while will with without would`.split(/\s+/),
);

/** What follows these in a title tells where the problem is, which two problems on one line have in common. */
const PLACE = /\s(?:in|inside|within|on|at|for|when|while|during)\s.*/is;

// These were chosen on model-labelled pairs of review bots' comments.
const STEM_LENGTH = 5;
const TITLE_WEIGHT = 1.5;
const NAME_PART_WEIGHT = 0.4;
const MUCH_THE_SAME = 0.355;
/** Sharing so many words says enough, whatever the titles say. */
const MANY_WORDS = 5;
/** Enough for two explanations under one title. */
const SOMEWHAT_ALIKE = 0.25;

const stem = (word: string): string =>
  word.replace(/(?<=\p{L}{3})(?:ations?|ions?|at(?:ing|ed|es?)|ing|ed|ly|es?|(?<!s)s)$/u, '').slice(0, STEM_LENGTH);

/** Each use of a word, with its weight. The parts of one name count for about one word together. */
function* wordsOf(text: string): Generator<[stem: string, weight: number]> {
  // Scripts without spaces are compared by pairs of characters.
  const spaced = text.replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}](?=(.?))/gu, ' $&$1 ');
  for (const [name] of spaced.matchAll(/[\p{L}\p{N}_]+/gu)) {
    const parts = name
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1_$2')
      .toLowerCase()
      .split('_')
      .filter(Boolean);
    for (const part of parts)
      if (part.length > 1 && !FUNCTION_WORDS.has(part)) yield [stem(part), parts.length > 1 ? NAME_PART_WEIGHT : 1];
  }
}

const stemsOf = (text: string): string[] => [...wordsOf(text)].map(([word]) => word);

/** A title made of these and of the quoted code could stand over any fault. */
const VAGUE = new Set(
  stemsOf(`argument bad bug check code data error handling improper incorrect input insufficient invalid issue logic
  missing parameter possible potential problem risk security unchecked unhandled unsafe unvalidated validation value
  vulnerability wrong`),
);

function weigh({ title, explanation }: Wording, code: Set<string>): Weights {
  const weights: Weights = new Map();
  const uses = new Map<string, number>();
  for (const [word, weight] of wordsOf(explanation)) {
    weights.set(word, Math.max(weights.get(word) ?? 0, weight));
    uses.set(word, (uses.get(word) ?? 0) + 1);
  }
  for (const [word, weight] of wordsOf(title))
    if (!VAGUE.has(word)) weights.set(word, Math.max(weights.get(word) ?? 0, weight * TITLE_WEIGHT));
  const own = [...weights].filter(([word]) => !code.has(word));
  return new Map(own.map(([word, weight]) => [word, weight * (1 + Math.log(uses.get(word) ?? 1) / 2)]));
}

const squares = (weights: Weights): number => [...weights.values()].reduce((sum, weight) => sum + weight ** 2, 0);

const codeOf = (a: Wording, b: Wording): Set<string> => new Set(stemsOf(`${a.quote ?? ''} ${b.quote ?? ''}`));

/** `likeness` is Dice's, from 0 to 1. Unlike the cosine it is low for a few words that a long account also has. */
function compare(a: Wording, b: Wording): { shared: string[]; likeness: number } {
  const code = codeOf(a, b);
  const [ofA, ofB] = [weigh(a, code), weigh(b, code)];
  const shared = [...ofA.keys()].filter((word) => ofB.has(word));
  const product = shared.reduce((sum, word) => sum + (ofA.get(word) ?? 0) * (ofB.get(word) ?? 0), 0);
  const likeness = product && (2 * product) / (squares(ofA) + squares(ofB));
  return { shared, likeness };
}

const plain = (text: string): string => text.toLowerCase().replace(/[\s`]|\.$/g, '');

export const plainTitle = ({ title }: Wording): string => plain(title);

/** Apart from the quoted code they say much the same, and one speaks of what the other's title names. */
function sayTheSame(a: Wording, b: Wording): boolean {
  const { shared, likeness } = compare(a, b);
  if (shared.length < 2) return false;
  const sharesSubject = ({ title }: Wording): boolean =>
    stemsOf(title.replace(PLACE, '')).some((word) => shared.includes(word));
  return likeness >= MUCH_THE_SAME && (shared.length >= MANY_WORDS || sharesSubject(a) || sharesSubject(b));
}

function namesFault({ title }: Wording, code: Set<string>): boolean {
  return stemsOf(title).some((word) => !VAGUE.has(word) && !code.has(word));
}

function explainAlike(a: Wording, b: Wording): boolean {
  const [ofA, ofB] = [plain(a.explanation), plain(b.explanation)];
  if (!ofA || !ofB || ofA === ofB) return true;
  return compare({ ...a, title: '' }, { ...b, title: '' }).likeness >= SOMEWHAT_ALIKE;
}

const wordSet = ({ title }: Wording): string => [...new Set(stemsOf(title))].sort().join();

/**
 * Whether a finding repeats an earlier one at its place. A wrong yes hides a fault, so a title alone never decides
 * where there are explanations to compare.
 */
export function isSameFault(a: Wording, b: Wording): boolean {
  if (plainTitle(a) === plainTitle(b)) return explainAlike(a, b);
  const isTitleReordered = wordSet(a) !== '' && wordSet(a) === wordSet(b);
  return isTitleReordered ? explainAlike(a, b) : sayTheSame(a, b);
}

/**
 * Whether two seats' findings at one place are one. Both accounts are kept, so a title that both chose is enough,
 * unless it is vague. In doubt they stay apart, since a repeat costs less than a buried fault.
 */
export function isSameProblem(a: Wording, b: Wording): boolean {
  if (plainTitle(a) !== plainTitle(b)) return sayTheSame(a, b);
  return namesFault(a, codeOf(a, b)) || explainAlike(a, b);
}
