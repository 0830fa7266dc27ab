// A finding is gone only in a tree that lacks its fault. So it returns when its code does, as after a patch is taken back.
import { withoutVerdict } from '../findings/finding';
import { unnumbered } from '../findings/numbers';
import type { Sources } from '../findings/sources';
import type { Cleared, ReviewJob } from '../saved';
import { type Followed, follow } from './follow';

const MAX_CLEARED = 200;
const UNTOUCHED = 2;

/** -1 if its lines are missing. Otherwise how many of their two neighbours are as they were. */
function presence({ before: { anchor: was }, now: { anchor: is }, hasChanged }: Followed): number {
  return hasChanged ? -1 : Number(was?.above === is?.above) + Number(was?.below === is?.below);
}

export async function sortCleared(
  job: ReviewJob,
  sources: Sources,
): Promise<{ back: Followed[]; stillGone: Cleared[] }> {
  const [back, stillGone]: [Followed[], Cleared[]] = [[], []];
  for (const cleared of job.review.earlier?.cleared ?? []) {
    const { finding, former = [] } = cleared;
    const followed = await follow(finding, job, sources);
    const isUndone =
      former.length > 0 &&
      former.every(({ path, fingerprint }) => (sources.snapshots.get(path)?.fingerprint ?? null) === fingerprint);
    if (presence(followed) > cleared.presence || (isUndone && !followed.hasChanged)) back.push(followed);
    else stillGone.push(cleared);
  }
  return { back, stillGone };
}

export function withCleared(stillGone: Cleared[], gone: Followed[], { review }: ReviewJob): Cleared[] {
  const added = gone.map((each) => ({
    finding: unnumbered(withoutVerdict(each.before)),
    presence: presence(each),
    former: presence(each) === UNTOUCHED ? review.earlier?.former : undefined,
  }));
  return [...stillGone, ...added].slice(-MAX_CLEARED);
}
