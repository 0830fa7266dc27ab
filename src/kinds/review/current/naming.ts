// Which finding a user means by a number, or by the start of an id.
import { type Refusal, usageError } from '../../../core/errors';
import { count, normalName } from '../../../core/text';
import type { ReadContext } from '../../../files/stream';
import { findingsAsTheyStand } from '../dismissals/current';
import { ID_LENGTH } from '../findings/identity';
import type { NumberedFinding } from '../findings/numbers';
import type { ReviewRun } from '../second-look/plan';
import { currentReview, findCurrentReview } from './lookup';
import { openReview, savedReviews } from './saved-reviews';
import { lastShown, noteShownAt } from './shown';
import type { Place } from './subject';

const MAX_RANGE = 10_000;

export interface Named {
  run: ReviewRun;
  finding: NumberedFinding;
}

/** Digits are never the start of an id, or a slip of the finger would name some other finding. */
export const isNumber = (word: string): boolean => /^\d+$/.test(word) && word.length < ID_LENGTH;

function spelledOut(word: string): string[] {
  const [first = 0, last = 0] = /^[1-9]\d*-\d+$/.test(word) ? word.split('-').map(Number) : [];
  if (first >= last || last - first > MAX_RANGE) return [word];
  return Array.from({ length: last - first + 1 }, (_, index) => String(first + index));
}

/** Takes `1,3`, `1-3` and `#2` too. */
export function findingWords(given: string[]): string[] {
  const words = given
    .flatMap((word) => word.split(/[\s,]+/))
    .flatMap((word) => normalName(word).replace(/^#/, '') || [])
    .flatMap(spelledOut);
  if (words.length === 0) throw usageError('No finding is named.', 'Give its number or its id.');
  return words;
}

/** The one item whose id starts so, if there is one. */
export function byIdStart<Item extends { id: string }>(items: Item[], start: string): Item | undefined {
  const matches = items.filter(({ id }) => id.startsWith(start));
  if (matches.length <= 1) return matches[0];
  const ids = matches.slice(0, 3).map(({ id }) => id);
  throw usageError(`"${start}" fits ${matches.length} findings, such as ${ids.join(', ')}.`, 'Give more of the id.');
}

const refusal = (message: string): Refusal =>
  usageError(message, '`cli-agents findings show` lists them.', 'findings show');

function noSuchNumber({ job, state: { findings = [] } }: ReviewRun, word: string): Refusal {
  const amount = count(findings.length, 'finding');
  return refusal(
    `The current review has no finding "${word}". ${job.review.follows ? `A fix has left ${amount} of it` : `It has ${amount}`}.`,
  );
}

function named(
  run: ReviewRun | undefined,
  fits: (findings: NumberedFinding[]) => NumberedFinding | undefined,
): Named | undefined {
  const finding = run && fits(run.state.findings ?? []);
  return run && finding && { run, finding };
}

/** Finds what the words name, opening each review once at most. */
export class Naming {
  private readonly opened = new Map<string, ReviewRun | undefined>();

  private constructor(
    private readonly place: Place,
    readonly current: ReviewRun | undefined,
  ) {}

  static async at(place: Place): Promise<Naming> {
    return new Naming(place, await findCurrentReview(place));
  }

  /** Each once, in the order of their numbers. It refuses a word that names none. */
  async all(given: string[]): Promise<Named[]> {
    const found = new Map<string, Named>();
    for (const word of findingWords(given)) {
      const each = await this.one(word);
      found.set(each.finding.id, each);
    }
    return [...found.values()].sort((a, b) => a.finding.number - b.finding.number);
  }

  async one(word: string): Promise<Named> {
    return isNumber(word) ? this.byNumber(word) : this.byId(word);
  }

  private *reviews(only?: string): Generator<ReviewRun | undefined> {
    for (const saved of savedReviews(this.place)) {
      const { id } = saved.header;
      if (id !== (only ?? id)) continue;
      if (!this.opened.has(id)) this.opened.set(id, openReview(saved, this.place));
      yield this.opened.get(id);
    }
  }

  private byId(word: string): Named {
    const inRun = (run: ReviewRun | undefined): Named | undefined => named(run, (all) => byIdStart(all, word));
    const inCurrent = inRun(this.current);
    if (inCurrent) return inCurrent;
    for (const run of this.reviews()) {
      const found = inRun(run);
      if (found) return found;
    }
    throw usageError(
      `No saved review of this repository has a finding "${word}".`,
      'Take the id from the report of a review that was run here, without --no-save.',
    );
  }

  private async byNumber(word: string): Promise<Named> {
    const { place, current } = this;
    const shown = lastShown(place);
    const fits = (all: NumberedFinding[]): NumberedFinding | undefined =>
      all.find(({ id, number }) => (shown ? id === shown.ids[word] : String(number) === word));
    const inCurrent = named(current, fits);
    if (inCurrent) return inCurrent;
    const isOfCurrent = !shown || [current?.id, current?.job.review.follows].includes(shown.run);
    if (isOfCurrent || !shown.ids[word]) {
      const run = current ?? (await currentReview(place));
      if (isOfCurrent || !run.state.findings?.some(({ number }) => String(number) === word))
        throw noSuchNumber(run, word);
      throw refusal(`The numbers of the current review have not been shown here since it was made.`);
    }
    const [run] = shown.branch === place.branch ? this.reviews(shown.run) : [];
    const elsewhere = named(run, fits);
    if (elsewhere) return elsewhere;
    // With no current review there is no list to point to.
    if (!current) await currentReview(place);
    throw refusal(
      `Number ${word} was last shown for a review that ${shown.branch === place.branch ? 'is not saved' : 'was of another branch'}, and not for the current one.`,
    );
  }
}

export interface Listing {
  run: ReviewRun;
  findings: NumberedFinding[];
}

/** The named findings by review, marked as they are dismissed now. */
export async function namedFindings(place: Place, words: string[], context: ReadContext): Promise<Listing[]> {
  const named = await (await Naming.at(place)).all(words);
  const listings: Listing[] = [];
  for (const run of new Set(named.map((each) => each.run))) {
    const findings = named.flatMap((each) => (each.run === run ? each.finding : []));
    listings.push({ run, findings: await findingsAsTheyStand({ ...run, state: { ...run.state, findings } }, context) });
  }
  return listings;
}

/** The current review's findings, for showing. From now on their numbers mean them. */
export async function listFindings(place: Place, context: ReadContext): Promise<Listing> {
  const run = await currentReview(place);
  const findings = await findingsAsTheyStand(run, context);
  noteShownAt(place, run.id, findings);
  return { run, findings };
}
