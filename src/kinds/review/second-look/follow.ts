import { anchorOf, fileAnchor, findAnchored } from '../findings/anchor';
import { findQuote, isTrivial, type Span } from '../findings/find-quote';
import { type Finding, quotedEvidence, withoutVerdict } from '../findings/finding';
import { createLocator } from '../findings/locate';
import type { Sources } from '../findings/sources';
import type { ReviewJob } from '../saved';
import { checkEvidence } from '../verify/evidence';

/** An earlier finding, looked up in the version that is now under review. */
export interface Followed {
  before: Finding;
  /** Where it stands now. If its code has changed, it is unlocated and keeps its anchor. */
  now: Finding;
  hasChanged: boolean;
}

/** The files in which its code may stand: its own, or one that is new to the change, since moving a fault mends nothing. */
function homesOf(file: string, job: ReviewJob, sources: Sources): string[] {
  const known = new Set(job.review.earlier?.files);
  return [file, ...[...sources.snapshots.keys()].filter((path) => !known.has(path))];
}

async function movedTo(
  finding: Finding,
  file: string,
  place: Span,
  job: ReviewJob,
  sources: Sources,
): Promise<Finding> {
  const locate = createLocator(job, sources);
  const length = (finding.endLine ?? 0) - (finding.line ?? 0);
  // A finding may span more than its quote, and then only its old numbers say which lines a replacement is for.
  const fitsQuote = length === place.endLine - place.line;
  const isUnmoved = (finding.line ?? 0) <= place.line && place.endLine <= (finding.endLine ?? 0);
  const { line, endLine } = fitsQuote || !isUnmoved ? place : finding;
  const keepsReplacement = fitsQuote || (isUnmoved && job.review.earlier?.unchanged.includes(file));
  const { occurrence } = await locate({ ...finding, file, line, endLine });
  const replacement = keepsReplacement ? finding.replacement : null;
  const moved = { ...finding, file, line, endLine, occurrence, replacement, located: true };
  return { ...moved, anchor: anchorOf(moved, (await sources.read(file)) ?? []) };
}

/** The finding as it stands in that file, or null if the code that it is about is not there as it was. */
async function placeIn(file: string, finding: Finding, job: ReviewJob, sources: Sources): Promise<Finding | null> {
  const { quote, anchor, located } = finding;
  const stretches = (await sources.read(file)) ?? [];
  if (anchor ? anchor.file : !located) {
    const current = fileAnchor(stretches);
    return !anchor || anchor.file === current.file ? { ...finding, file, anchor: current } : null;
  }
  if (file !== finding.file && isTrivial(quote ?? '')) return null;
  const place = findAnchored(finding, stretches);
  if (place) return movedTo(finding, file, place, job, sources);
  // A fault in removed code lasts for as long as the change removes that code.
  if (!anchor || anchor.lines || findQuote(stretches, quote ?? '').length > 0) return null;
  const { line, endLine, located: isStillRemoved } = await createLocator(job, sources)({ ...finding, file });
  return isStillRemoved ? { ...finding, file, line, endLine, located: true } : null;
}

async function relocate(finding: Finding, job: ReviewJob, sources: Sources): Promise<Finding | null> {
  if (finding.file === null) return finding;
  for (const home of homesOf(finding.file, job, sources)) {
    const placed = await placeIn(home, finding, job, sources);
    if (placed) return placed;
  }
  return null;
}

export async function follow(before: Finding, job: ReviewJob, sources: Sources): Promise<Followed> {
  const found = await relocate(before, job, sources);
  const now = found ?? { ...before, located: false, replacement: null, anchor: before.anchor ?? { file: 'changed' } };
  // A verdict lasts only as long as the code that it rests on.
  const evidence = quotedEvidence(before);
  const holds = found && (!evidence || (await checkEvidence(evidence, job, sources)));
  return { before, now: { ...(holds ? now : withoutVerdict(now)), state: 'open' }, hasChanged: !found };
}
