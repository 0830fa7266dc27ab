// Seeded sequences of an author's work, through the built command, MCP, the library and --detach. The laws:
// 1. The current review is the author's latest of what is checked out here. One of a diff or of another branch, typed
//    here, counts until the next. The hook's reviews never replace it.
// 2. A number means the finding that was last shown under it, or it is refused. One just shown for the current review works.
// 3. A finding is gone only in a tree that lacks the fault, however silent the reviewer is.
// 5. What came from upstream is not the author's change, and neither is a switch of branch.
//
// TEST_SEEDS=50 runs more sequences. TEST_STEPS='fault review:1 again:0:silent:mcp' runs one, in the words of a
// failure's message. TEST_SHRINK=1 drops from a failing sequence every step that the failure does not need.
import fc from 'fast-check';
import { test } from 'vitest';
import { createWorld } from '../support/world';
import { Model, type Step } from './model/model';
import { WAYS } from './model/ways';

const SEEDS = Number(process.env.TEST_SEEDS ?? 6);
const EPISODES_IN_SEQUENCE = 3;

/** Single steps would seldom line up to test a law. What an episode leaves out of a step is drawn at random. */
const EPISODES = [
  'fault review:0 stash again pop again:1:silent list',
  'review:1 switch list read review switch list dismiss',
  'fault review:1:honest merge again list',
  'lapse:0 review:0:honest edit:0 again:0:silent mend:0 again:1:honest',
  'review hook list dismiss restore',
  'fault review:1:honest apply:0:honest list edit undo list again:0:silent',
  'fault stage review:2:honest mend:0 again:0 stage again:0',
  'review:1:honest fault unsaved:0:honest dismiss list dismiss restore',
  'pull hook hook:4 recall:0 read',
  'fault commit review:3:honest worktree:1 apply:0:honest list worktree list again:0:silent',
  'fail fault review:0 retry read list',
  'merge review:4 pull again',
  'review foreign list again read review list',
  'review:1:honest fault review:0:honest recall fix:1 dismiss',
  'lapse review:1:honest fix:0:silent list apply read',
  'review worktree:0 list review worktree list dismiss',
  'fault review:0:honest commit pull again:1:silent hook:5 list',
  'switch review switch foreign:0 switch list dismiss',
];
const NAMES = [...new Set(EPISODES.join(' ').match(/(?<![:\w])[a-z]+/g))];
const DRAWN = fc.record({
  name: fc.constantFrom(...NAMES),
  pick: fc.nat(55),
  mood: fc.constantFrom('honest', 'honest', 'silent'),
  way: fc.constantFrom(...WAYS),
});

function parse(word: string, drawn = { pick: 0, mood: 'honest', way: 'command' }): Step {
  const [name, pick = drawn.pick, mood = drawn.mood, way = drawn.way] = word.split(':');
  return { name, pick: Number(pick), mood, way };
}
const spell = (steps: Step[]) => steps.map(({ name, pick, mood, way }) => [name, pick, mood, way].join(':')).join(' ');

/** The first seeds take each episode once. Later ones draw theirs, and have other steps fall between. */
function sequence(seed: number): Step[] {
  const first = (seed - 1) * EPISODES_IN_SEQUENCE;
  const isFixed = first < EPISODES.length;
  const episodes = isFixed
    ? EPISODES.slice(first, first + EPISODES_IN_SEQUENCE)
    : fc.sample(fc.constantFrom(...EPISODES), { seed, numRuns: EPISODES_IN_SEQUENCE, unbiased: true });
  const words = episodes.join(' ').split(' ');
  const drawn = fc.sample(fc.tuple(DRAWN, DRAWN, fc.nat(isFixed ? 9 : 2)), {
    seed,
    numRuns: words.length,
    unbiased: true,
  });
  return words.flatMap((word, index) => {
    const [own, other, chance] = drawn[index];
    return chance === 0 ? [parse(word, own), other] : parse(word, own);
  });
}

/** The steps up to the one that broke a law, if any did. */
async function failureOf(steps: Step[]) {
  const model = new Model(await createWorld(undefined, { vendors: false }));
  for (const [index, step] of steps.entries()) {
    try {
      await model.take(step);
    } catch (error) {
      return { error, steps: steps.slice(0, index + 1) };
    }
  }
}

async function shrunk(failure) {
  const law = ({ error }) => error.message.split(':')[0];
  for (let index = failure.steps.length - 2; index >= 0; index--) {
    const shorter = await failureOf(failure.steps.toSpliced(index, 1));
    if (shorter && law(shorter) === law(failure)) failure = shorter;
  }
  return failure;
}

const { TEST_STEPS, TEST_SHRINK } = process.env;
const SEQUENCES = TEST_STEPS
  ? TEST_STEPS.split(';').map((line) =>
      line
        .trim()
        .split(' ')
        .map((word) => parse(word)),
    )
  : Array.from({ length: SEEDS }, (_, index) => sequence(index + 1));

test.for(SEQUENCES.map((_, index) => index + 1))(
  'the laws hold in sequence %i',
  { timeout: TEST_SHRINK ? 1_800_000 : 180_000 },
  async (number) => {
    const found = await failureOf(SEQUENCES[number - 1]);
    const failure = found && TEST_SHRINK ? await shrunk(found) : found;
    if (failure) throw new Error(`TEST_STEPS='${spell(failure.steps)}'`, { cause: failure.error });
  },
);
