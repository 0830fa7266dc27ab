import { oncePer, oncePerObject } from '../../../core/once';
import { squeezed } from '../../../core/text';
import { commitNamed } from '../../../git/history';
import type { PartReport } from '../coverage';
import { fileAnchor, findAnchored } from '../findings/anchor';
import { overlap, spanOf } from '../findings/find-quote';
import type { Account, Finding } from '../findings/finding';
import { accountsOf, findingId, saysAgain, withIds } from '../findings/identity';
import { mergeFindings, worstFirst } from '../findings/merge';
import { Sources } from '../findings/sources';
import type { ReviewJob, Unread } from '../saved';
import { compareSeverity } from '../severity';
import type { Followed } from './follow';

// What becomes of each earlier finding. It is gone only on evidence: a reviewer says that it is fixed, or its code has
// changed and those who found it have seen the result. Silence about unchanged code clears nothing.

export interface Look {
  job: ReviewJob;
  sources: Sources;
  reports: PartReport[];
  /** What each seat has still not read after this run. */
  unread: Unread;
}

const verdictsIn = oncePerObject((reports: PartReport[]) => {
  const byId = new Map<string | undefined, { seat: string; status: string }[]>();
  for (const { seat, answer } of reports)
    for (const { id, status } of answer?.earlier ?? [])
      byId.set(id, [...(byId.get(id) ?? []), { seat: seat.name, status }]);
  return byId;
});

/** A test that still fails, or a fixer that left the code alone and says so, speaks for every seat. */
const statusesOf = ({ id = '' }: Finding, { job, reports }: Look, seat?: string): string[] =>
  job.review.trial?.failing.includes(id)
    ? ['open']
    : (verdictsIn(reports).get(id) ?? [])
        .filter((each) => each.seat === (seat ?? each.seat))
        .map(({ status }) => status);

/** Whether the seat has read the finding's file as it is now, or the whole change if that file is no part of it. */
function hasSeen(seat: string, { file }: Finding, { job, sources, unread }: Look): boolean {
  // A look at a patch leaves out what the user has edited elsewhere, and gives those files no fingerprint.
  const snapshot = sources.snapshots.get(file ?? '');
  if (snapshot && !snapshot.fingerprint && !job.review.parts.some(({ files }) => files.includes(snapshot.path)))
    return false;
  const missed = unread.find((each) => each.seat === seat)?.files ?? [];
  return snapshot?.stretches.length ? !missed.includes(snapshot.path) : missed.length === 0;
}

/** Whether this seat's account no longer holds. For a seat that has left, the present ones speak. */
function isWithdrawn(seat: string, { now, hasChanged }: Followed, look: Look): boolean {
  const seated = look.job.seats.map(({ name }) => name);
  const speakers = seated.includes(seat) ? [seat] : seated;
  const statuses = speakers.flatMap((name) => statusesOf(now, look, name));
  if (statuses.length > 0) return statuses.includes('fixed') && !statuses.includes('open');
  // Without a line, nothing shows that an edit to its file was about it. Only the whole change to that file can go.
  const isPlaceless =
    Boolean(now.anchor?.file) && Boolean(look.sources.snapshots.get(now.file ?? '')?.stretches.length);
  return hasChanged && !isPlaceless && speakers.every((name) => hasSeen(name, now, look));
}

function isGone(followed: Followed, look: Look): boolean {
  const statuses = statusesOf(followed.now, look);
  if (statuses.includes('open')) return false;
  const { snapshots, skipped, unreviewable } = look.job.review;
  if (statuses.includes('fixed') || snapshots.length + skipped.length + unreviewable.length === 0) return true;
  return followed.now.seats.every((seat) => isWithdrawn(seat, followed, look));
}

/** Whether its code is missing only from the commit or the index, and is still there as an uncommitted edit. */
async function isStillOnDisk(
  finding: Finding,
  file: string,
  { review }: ReviewJob,
  sources: Sources,
): Promise<boolean> {
  const { origin, version, root } = review;
  if (!origin || version.kind === 'working-tree') return false;
  if (origin.ref !== 'HEAD' && origin.tip !== (await commitNamed({ directory: root }, 'HEAD'))) return false;
  const onDisk =
    (await new Sources({ ...review, version: { kind: 'working-tree' }, snapshots: [] }, sources.redactor).read(file)) ??
    [];
  if (!finding.anchor || finding.anchor.lines) return Boolean(findAnchored(finding, onDisk));
  // Without lines to look for, any edit to its file may be the one.
  return !sources.snapshots.has(file) && fileAnchor(onDisk).file !== fileAnchor((await sources.read(file)) ?? []).file;
}

/** Whether this review leaves out the finding's code, which the earlier one took in. */
export async function isOutside(
  { before, now, hasChanged }: Followed,
  job: ReviewJob,
  sources: Sources,
): Promise<boolean> {
  const { earlier, skipped, unreviewable, version } = job.review;
  const { file } = now;
  if (file === null || !earlier?.files.includes(file) || unreviewable.some((each) => each.file === file)) return false;
  if (hasChanged && (await isStillOnDisk(before, file, job, sources))) return true;
  if (sources.snapshots.has(file)) return false;
  const isUnknown = version.kind === 'diff' && (await sources.read(file)) === null;
  return (
    !hasChanged ||
    isUnknown ||
    skipped.some((each) => each.file === file) ||
    Boolean(job.review.asked?.whole && (await sources.read(file)))
  );
}

function isSameFinding(found: Finding, { before: { file: oldName }, now, hasChanged }: Followed): boolean {
  if (found.file !== now.file && found.file !== oldName) return false;
  const [a, b] = [found.located && spanOf(found), now.located && spanOf(now)];
  if (a && b && !overlap(a, b)) return false;
  const before = { quote: hasChanged ? null : now.quote, accounts: accountsOf(now) };
  return (
    accountsOf(found).some((account) => saysAgain({ ...account, quote: hasChanged ? null : found.quote }, before)) ||
    (!hasChanged && mergeFindings([now, found], []).length === 1)
  );
}

/** The finding with the accounts that still hold. The worst of them gives its rating and its words. */
function withAccounts(finding: Finding, accounts: Account[], { job }: Look): Finding {
  const sorted = accounts.toSorted((a, b) => compareSeverity(a.severity, b.severity));
  const names = new Set(accounts.map(({ seat }) => seat));
  const seats = [...new Set([...job.seats.map(({ name }) => name), ...names])].filter((name) => names.has(name));
  const [worst] = sorted;
  const isLed = !worst || (worst.severity === finding.severity && worst.title === finding.title);
  const words = isLed ? {} : { severity: worst.severity, title: worst.title, explanation: worst.explanation };
  return { ...finding, ...words, accounts: sorted, seats };
}

/** A seat that was not asked again, or is silent about unchanged code, still backs it. */
function foundAgain(found: Finding, followed: Followed, look: Look): Finding {
  const kept = accountsOf(followed.now).filter(
    ({ seat }) => !found.seats.includes(seat) && !isWithdrawn(seat, followed, look),
  );
  const replacement =
    found.replacement ??
    (found.line === followed.now.line && found.endLine === followed.now.endLine ? followed.now.replacement : null);
  // A model that repeats a finding may misplace it, as by the old name of its file.
  const placed = !found.located && followed.now.located ? followed.now : found;
  const { file, line, endLine, quote, located, occurrence, anchor } = placed;
  const again: Finding = {
    ...found,
    file,
    line,
    endLine,
    quote,
    located,
    occurrence,
    anchor,
    id: followed.now.id,
    replacement,
    state: 'open',
  };
  return kept.length > 0 ? withAccounts(again, [...accountsOf(found), ...kept], look) : again;
}

/** Once a reviewer has called it open on new code, silence no longer clears it. */
async function carried({ now, hasChanged }: Followed, look: Look): Promise<Finding> {
  if (!hasChanged || statusesOf(now, look).length === 0) return now;
  return { ...now, anchor: fileAnchor((await look.sources.read(now.file ?? '')) ?? []) };
}

/** Without a verdict on it, to report a finding again by the very line that the change removes says nothing of the new code. */
const isEcho = (found: Finding, { before, hasChanged }: Followed, look: Look): boolean =>
  hasChanged &&
  found.anchor?.copies === 0 &&
  Boolean(before.anchor?.lines) &&
  squeezed(found.quote ?? '') === squeezed(before.quote ?? '') &&
  statusesOf(before, look).length === 0;

/** Joins what was found now with what was found before. */
export async function compareWithEarlier(
  found: Finding[],
  earlier: Followed[],
  look: Look,
): Promise<{ findings: Finding[]; gone: Followed[] }> {
  const unmatched = new Set(earlier);
  const matches = new Map<Finding, Followed>();
  const echoes = new Set<Finding>();
  const idOf = oncePer(findingId);
  // Unchanged code has the first pick, since a changed finding fits any place in its file.
  for (const followed of earlier.toSorted((a, b) => Number(a.hasChanged) - Number(b.hasChanged))) {
    const fits = (finding: Finding): boolean => !matches.has(finding) && isSameFinding(finding, followed);
    const match = found.find((finding) => idOf(finding) === followed.now.id && fits(finding)) ?? found.find(fits);
    if (!match) continue;
    matches.set(match, followed);
    if (isEcho(match, followed, look)) echoes.add(match);
    else unmatched.delete(followed);
  }
  const findings = found
    .filter((finding) => !echoes.has(finding))
    .map((finding): Finding => {
      const followed = matches.get(finding);
      return followed ? foundAgain(finding, followed, look) : { ...finding, state: 'new' };
    });
  const gone: Followed[] = [];
  for (const followed of unmatched) {
    if (isGone(followed, look)) gone.push(followed);
    else findings.push(await carried(followed, look));
  }
  const before = look.job.review.earlier;
  const taken = new Set(
    [...(before?.findings ?? []), ...(before?.cleared ?? []).map(({ finding }) => finding)].map(findingId),
  );
  return { findings: withIds(findings, taken).sort(worstFirst), gone };
}
