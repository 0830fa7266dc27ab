// The cases past the limit, which are read only when one is dropped.
import type { Git } from '../../../git/git';
import type { Terms } from '../../review/api';
import type { Case, Further } from '../saved';
import { eachCase } from './mine';
import { type ReadCases, readCases } from './read';

export class Reserve {
  private readonly source: Iterator<Case> | AsyncIterator<Case>;
  private readonly taken: Set<string>;

  constructor(
    private readonly git: Git,
    further: Further,
    private readonly terms: Terms,
    { cases, unfit }: ReadCases,
  ) {
    this.source = 'cases' in further ? further.cases.values() : eachCase(git, further.head, new Date(further.since));
    this.taken = new Set([...cases, ...unfit].map(({ commit }) => commit));
  }

  /** Fewer only where the source ends. `unfit` are those that it passed on the way. */
  async take(amount: number): Promise<ReadCases> {
    const all: ReadCases = { cases: [], unfit: [] };
    while (all.cases.length < amount) {
      const next = await this.source.next();
      if (next.done) break;
      if (this.taken.has(next.value.commit)) continue;
      this.taken.add(next.value.commit);
      const { cases, unfit } = await readCases(this.git, [next.value], this.terms);
      all.cases.push(...cases);
      all.unfit.push(...unfit);
    }
    return all;
  }
}
