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

// These were chosen on labelled pairs of review bots' comments.
const STEM_LENGTH = 5;
const TITLE_WEIGHT = 1.5;
const NAME_PART_WEIGHT = 0.4;
const MUCH_THE_SAME = 0.33;
/** Sharing so many words says enough, whatever the titles say. */
const MANY_WORDS = 5;
/** Brief accounts have few words to share. */
const FEW_WORDS = 10;
const ALIKE_FOR_BRIEF = 0.22;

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

function weigh({ title, explanation }: Wording, code: Set<string>): Weights {
  const weights: Weights = new Map();
  const uses = new Map<string, number>();
  for (const [word, weight] of wordsOf(explanation)) {
    weights.set(word, Math.max(weights.get(word) ?? 0, weight));
    uses.set(word, (uses.get(word) ?? 0) + 1);
  }
  for (const [word, weight] of wordsOf(title))
    weights.set(word, Math.max(weights.get(word) ?? 0, weight * TITLE_WEIGHT));
  const own = [...weights].filter(([word]) => !code.has(word));
  return new Map(own.map(([word, weight]) => [word, weight * (1 + Math.log(uses.get(word) ?? 1) / 2)]));
}

const norm = (weights: Weights): number =>
  Math.sqrt([...weights.values()].reduce((sum, weight) => sum + weight ** 2, 0));

export const plainTitle = ({ title }: Wording): string => title.toLowerCase().replace(/[\s`]|\.$/g, '');

/**
 * Whether two findings at one place describe one fault: apart from the quoted code they say much the same, and one
 * speaks of what the other's title names. In doubt they stay apart, since a repeat costs less than a buried fault.
 */
export function isSameProblem(a: Wording, b: Wording): boolean {
  if (plainTitle(a) === plainTitle(b)) return true;
  const code = new Set(stemsOf(`${a.quote ?? ''} ${b.quote ?? ''}`));
  const [ofA, ofB] = [weigh(a, code), weigh(b, code)];
  const shared = [...ofA.keys()].filter((word) => ofB.has(word));
  const product = shared.reduce((sum, word) => sum + (ofA.get(word) ?? 0) * (ofB.get(word) ?? 0), 0);
  if (shared.length < 2) return false;
  const likeness = product / (norm(ofA) * norm(ofB));
  const subjects = [a, b].filter(({ title }) =>
    stemsOf(title.replace(PLACE, '')).some((word) => shared.includes(word)),
  );
  const isBrief = Math.max(ofA.size, ofB.size) <= FEW_WORDS;
  if (isBrief && subjects.length === 2) return likeness >= ALIKE_FOR_BRIEF;
  return likeness >= MUCH_THE_SAME && (shared.length >= MANY_WORDS || subjects.length > 0);
}

/** As `isSameProblem`, but under one title the explanations decide: "Missing check" names many faults. */
export function isSameFault(a: Wording, b: Wording): boolean {
  if (plainTitle(a) !== plainTitle(b)) return isSameProblem(a, b);
  if (!a.explanation.trim() || !b.explanation.trim() || a.explanation === b.explanation) return true;
  const given = new Set(stemsOf(`${a.title} ${a.quote ?? ''} ${b.quote ?? ''}`));
  const [ofA, ofB] = [weigh(a, given), weigh(b, given)];
  if (!ofA.size || !ofB.size) return true;
  const product = [...ofA].reduce((sum, [word, weight]) => sum + weight * (ofB.get(word) ?? 0), 0);
  return product / (norm(ofA) * norm(ofB)) >= ALIKE_FOR_BRIEF;
}
