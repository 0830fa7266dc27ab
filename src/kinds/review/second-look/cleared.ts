// A finding is gone only in a tree that lacks its fault. So it returns when its code does, as after a patch is taken back.
import { redactorFor } from '../../../secrets/redactor';
import { isTestPath } from '../../shared/test-paths';
import { withoutVerdict } from '../findings/finding';
import { findingId } from '../findings/identity';
import { unnumbered } from '../findings/numbers';
import { Sources } from '../findings/sources';
import type { Cleared, ReviewJob } from '../saved';
import { type Followed, follow } from './follow';
import type { ReviewRun } from './plan';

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
    // A test mends nothing, and as a new file it outlives a `git checkout .`.
    const code = former.filter(({ path }) => !isTestPath(path));
    const mending = code.length > 0 ? code : former;
    const isUndone =
      mending.length > 0 &&
      mending.every(({ path, fingerprint }) => (sources.snapshots.get(path)?.fingerprint ?? null) === fingerprint);
    if (presence(followed) > cleared.presence || (isUndone && !followed.hasChanged)) back.push(followed);
    else stillGone.push(cleared);
  }
  return { back, stillGone };
}

/** A saved review, in which each gone finding whose code is back in the working tree is open again, numbered last. */
export async function withReturned(run: ReviewRun): Promise<ReviewRun> {
  const { job, state } = run;
  if (job.subject?.of !== 'checkout' || !state.cleared?.length) return run;
  const tree = { ...job.review, version: { kind: 'working-tree' as const }, snapshots: [] };
  const sources = new Sources(tree, redactorFor(job));
  const findings = [...(state.findings ?? [])];
  const snapshots = new Map(job.review.snapshots.map((each) => [each.path, each]));
  const stillGone: Cleared[] = [];
  for (const cleared of state.cleared) {
    const followed = await follow(cleared.finding, { ...job, review: tree }, sources);
    const { file: path } = followed.now;
    const stretches = path === null ? null : await sources.read(path);
    if (path === null || !stretches || presence(followed) <= cleared.presence) {
      stillGone.push(cleared);
      continue;
    }
    const number = Math.max(0, ...findings.map((each) => each.number)) + 1;
    findings.push({ ...followed.now, id: findingId(followed.now), number });
    // Without a fingerprint, the next look sends the file again.
    snapshots.set(path, { path, whole: true, stretches });
  }
  const open = new Set(findings.map(({ id }) => id));
  const gone = state.gone?.filter((each) => !open.has(findingId(each)));
  return {
    ...run,
    job: { ...job, review: { ...job.review, snapshots: [...snapshots.values()] } },
    state: { ...state, findings, gone, cleared: stillGone },
  };
}

export function withCleared(stillGone: Cleared[], gone: Followed[], { review }: ReviewJob): Cleared[] {
  const added = gone.map((each) => ({
    finding: unnumbered(withoutVerdict(each.before)),
    presence: presence(each),
    former: presence(each) === UNTOUCHED ? review.earlier?.former : undefined,
  }));
  return [...stillGone, ...added].slice(-MAX_CLEARED);
}
