import { usageError } from '../../../core/errors';
import { normalName } from '../../../core/text';
import { isAtOrInside } from '../../../files/folders';
import type { Finding } from '../findings/finding';
import { findingId, withIds } from '../findings/identity';
import { savedReviews } from '../saved-reviews';

/** The one item whose id starts so, if there is one. */
export function byIdStart<Item>(items: Item[], idOf: (item: Item) => string, given: string): Item | undefined {
  const start = normalName(given);
  const matches = items.filter((item) => start !== '' && idOf(item).startsWith(start));
  if (matches.length <= 1) return matches[0];
  throw usageError(
    `"${given}" fits ${matches.length} findings, such as ${matches.slice(0, 3).map(idOf).join(', ')}.`,
    'Give more of the id.',
  );
}

/** From the newest saved review of this repository that has it. */
export function findFinding(given: string, repository: string, cwd: string): Finding {
  for (const run of savedReviews()) {
    const { root, repository: own } = run.job.review;
    const isOurs = own === undefined ? isAtOrInside(root, cwd) : own === repository;
    const finding = isOurs && byIdStart(withIds(run.state.findings ?? []), findingId, given);
    if (finding) return finding;
  }
  throw usageError(
    `No saved review of this repository has a finding "${given}".`,
    'Take the id from the report of a review that was run here, without --no-save.',
  );
}
