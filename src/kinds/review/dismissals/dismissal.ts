import { isDeepStrictEqual } from 'node:util';
import { squeezed } from '../../../core/text';
import { findAnchored } from '../findings/anchor';
import { overlap, spanOf } from '../findings/find-quote';
import type { Finding } from '../findings/finding';
import { accountsOf, findingId, saysAgain } from '../findings/identity';
import type { Sources } from '../findings/sources';
import { compareSeverity } from '../severity';
import type { Dismissal } from './shape';

export function toDismissal(finding: Finding, reason: string): Dismissal {
  const { severity, file, quote, occurrence, anchor } = finding;
  const accounts = accountsOf(finding).map(({ title, explanation }) => ({ title, explanation }));
  const date = new Date().toISOString().slice(0, 10);
  return { id: findingId(finding), reason, date, severity, file, quote, occurrence, anchor, accounts };
}

async function isOnSameCode(dismissal: Dismissal, finding: Finding, sources: Sources): Promise<boolean> {
  const { file, anchor } = dismissal;
  const isSameFile = file === finding.file;
  // Under another name, it is the same file only if the old one is no more.
  if (!isSameFile && (file === null || (await sources.read(file))?.length)) return false;
  const [ofDismissal, ofFinding] = [squeezed(dismissal.quote ?? ''), squeezed(finding.quote ?? '')];
  const isSameQuote = ofDismissal === ofFinding && (dismissal.occurrence ?? 0) === (finding.occurrence ?? 0);
  if (isSameFile && isSameQuote && anchor && isDeepStrictEqual(anchor, finding.anchor)) return true;
  const stretches = (finding.file && (await sources.read(finding.file))) || [];
  const place = findAnchored(dismissal, stretches);
  const span = finding.located && spanOf(finding);
  if (place && span) return overlap(place, span);
  // What remains is about removed code, or code that was never found.
  if (!isSameFile || anchor?.lines) return false;
  return isSameQuote || (!finding.anchor?.lines && ofFinding !== '' && ofDismissal.includes(ofFinding));
}

/** A dismissal covers that fault, rated no higher, on that code. Those of earlier releases have no rating. */
async function covers(dismissal: Dismissal, finding: Finding, sources: Sources): Promise<boolean> {
  if (dismissal.severity && compareSeverity(finding.severity, dismissal.severity) < 0) return false;
  const isSameFault = dismissal.accounts.length
    ? accountsOf(finding).every((account) => saysAgain({ ...account, quote: finding.quote }, dismissal))
    : dismissal.id === finding.id;
  return isSameFault && isOnSameCode(dismissal, finding, sources);
}

export async function markDismissed(
  findings: Finding[],
  dismissals: Dismissal[],
  sources: Sources,
): Promise<Finding[]> {
  const marked: Finding[] = [];
  for (const finding of findings) {
    let dismissed = false;
    for (const dismissal of dismissals) dismissed ||= await covers(dismissal, finding, sources);
    marked.push({ ...finding, dismissed });
  }
  return marked;
}
