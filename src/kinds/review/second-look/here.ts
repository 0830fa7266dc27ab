import type { ReadContext } from '../../../files/stream';
import type { Git } from '../../../git/git';
import { isAncestor } from '../../../git/history';
import { readBlob } from '../../../git/objects';
import { redactorFor } from '../../../secrets/redactor';
import { MAX_CHANGE_BYTES } from '../change/change';
import { withFetchedCommits } from '../change/pull-request';
import { parseSelection } from '../change/selection';
import { stretchesOfText } from '../change/snapshots';
import { subjectOf } from '../current/subject';
import { dismissalsNow } from '../dismissals/current';
import { findAnchored } from '../findings/anchor';
import type { Finding } from '../findings/finding';
import { Sources } from '../findings/sources';
import type { Look } from '../saved';
import { askedIn, repeatedOptions } from './options';
import { type ReviewRun, takeOver } from './plan';
import { continuedRange } from './range';
import { stashFinder } from './stashed';

/** What a later look needs of a review, without its change. It is about the working tree from then on. */
export async function keptForLook(run: ReviewRun, git: Git, context: ReadContext): Promise<Look> {
  const { job, state } = run;
  const snapshots = job.review.snapshots.map(({ path, fingerprint }) => ({
    path,
    fingerprint,
    whole: false,
    stretches: [],
  }));
  const dismissals = await dismissalsNow(job.review, context);
  const review = {
    ...job.review,
    version: { kind: 'working-tree' as const },
    parts: [],
    unsent: undefined,
    snapshots,
    dismissals,
    earlier: undefined,
    trial: undefined,
  };
  const { findings = [], outside, cleared } = state;
  const { unread = [] } = takeOver(run, new Map());
  return {
    job: { ...job, review, subject: await subjectOf({}, git.directory, git.signal), output: null, warnings: [] },
    state: { status: 'ok', answer: null, error: null, findings, outside, cleared, unread, skipped: [], gone: [] },
  };
}

/** The review as `review -c --uncommitted` would go on with it. Null if its change is not what is checked out. */
export async function continuedHere(run: ReviewRun, git: Git): Promise<ReviewRun | null> {
  const review = await withFetchedCommits(git, run.job.review);
  const { origin } = review;
  if (origin?.tip && origin.ref !== 'HEAD' && !(await isAncestor(git, origin.tip, 'HEAD'))) return null;
  const options = repeatedOptions({ uncommitted: true }, review);
  const parent = { ...run, job: { ...run.job, review } };
  const selection = parseSelection(options, true);
  if ('path' in selection || selection.kind === 'pr') return null;
  const continued = await continuedRange(git, parent, selection, () => {});
  if (!continued) return null;
  // A patch changes only the working tree, so the index must still answer for itself.
  const asked = review.asked?.staged ? review.asked : { ...askedIn(options), verify: review.asked?.verify };
  const here = { ...review, asked, origin: continued.origin, description: continued.range.description };
  return { ...run, job: { ...run.job, review: here } };
}

/** Those whose lines are stashed or taken back, or whose file is gone. Lines that were only edited are still here. */
export async function findingsNotHere({ job }: Look, findings: Finding[], git: Git): Promise<Finding[]> {
  const sources = new Sources({ ...job.review, snapshots: [] }, redactorFor(job));
  const isStashed = stashFinder(job.review.root, sources);
  const from = job.review.asked?.whole ? undefined : job.review.origin?.from;
  const missing: Finding[] = [];
  for (const finding of findings) {
    const { file, anchor } = finding;
    if (file === null || !anchor?.lines || sources.isSecret(file)) continue;
    const now = await sources.read(file);
    if (now && findAnchored(finding, now)) continue;
    const base = from ? await readBlob(git, `${from}:${file}`, MAX_CHANGE_BYTES) : null;
    const isTakenBack = base && stretchesOfText(base.bytes.toString())[0]?.text === now?.[0]?.text;
    if (!now || isTakenBack || (await isStashed(finding, file))) missing.push(finding);
  }
  return missing;
}
