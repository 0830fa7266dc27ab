import { isDeepStrictEqual } from 'node:util';
import { oncePer } from '../../../core/once';
import { squeezed } from '../../../core/text';
import { findAnchored } from '../findings/anchor';
import { overlap, type Span, spanOf } from '../findings/find-quote';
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

/** A dismissal, looked up in one file. */
interface Candidate {
  dismissal: Dismissal;
  quote: string;
  place: Span | undefined;
}

async function candidatesIn(file: string | null, dismissals: Dismissal[], sources: Sources): Promise<Candidate[]> {
  const stretches = (file && (await sources.read(file))) || [];
  const candidates: Candidate[] = [];
  for (const dismissal of dismissals) {
    // Under another name, it is the same file only if the old one is no more.
    if (dismissal.file !== file && (dismissal.file === null || (await sources.read(dismissal.file))?.length)) continue;
    candidates.push({ dismissal, quote: squeezed(dismissal.quote ?? ''), place: findAnchored(dismissal, stretches) });
  }
  return candidates;
}

function isOnSameCode({ dismissal, quote, place }: Candidate, finding: Finding, ofFinding: string): boolean {
  const { file, anchor } = dismissal;
  const isSameFile = file === finding.file;
  const isSameQuote = quote === ofFinding && (dismissal.occurrence ?? 0) === (finding.occurrence ?? 0);
  if (isSameFile && isSameQuote && anchor && isDeepStrictEqual(anchor, finding.anchor)) return true;
  const span = finding.located && spanOf(finding);
  if (place && span) return overlap(place, span);
  // What remains is about removed code, or code that was never found.
  if (!isSameFile || anchor?.lines) return false;
  return isSameQuote || (!finding.anchor?.lines && ofFinding !== '' && quote.includes(ofFinding));
}

/** It must be rated no higher. Dismissals of earlier releases have no rating. */
function isSameFault(dismissal: Dismissal, finding: Finding): boolean {
  if (dismissal.severity && compareSeverity(finding.severity, dismissal.severity) < 0) return false;
  return dismissal.accounts.length
    ? accountsOf(finding).every((account) => saysAgain({ ...account, quote: finding.quote }, dismissal))
    : dismissal.id === finding.id;
}

/** Gives the dismissals that cover a finding: those of that fault, on that code. */
export function coverFinder(dismissals: Dismissal[], sources: Sources): (finding: Finding) => Promise<Dismissal[]> {
  const candidates = oncePer((file: string | null) => candidatesIn(file, dismissals, sources));
  return async (finding) => {
    if (dismissals.length === 0) return [];
    const quote = squeezed(finding.quote ?? '');
    // Words cost far more to compare than places.
    return (await candidates(finding.file))
      .filter((each) => isOnSameCode(each, finding, quote) && isSameFault(each.dismissal, finding))
      .map(({ dismissal }) => dismissal);
  };
}

export async function markDismissed(
  findings: Finding[],
  dismissals: Dismissal[],
  sources: Sources,
): Promise<Finding[]> {
  const covering = coverFinder(dismissals, sources);
  const marked: Finding[] = [];
  for (const finding of findings) marked.push({ ...finding, dismissed: (await covering(finding)).length > 0 });
  return marked;
}
