import { digest } from '../../../core/digest';
import { squeezed } from '../../../core/text';
import type { Account, Finding } from './finding';
import { isSameFault, type Wording } from './same-problem';

export const ID_LENGTH = 10;

export const findingId = ({ id, file, quote, occurrence = 0, title, explanation }: Finding): string =>
  id ?? digest(file, squeezed(quote ?? ''), occurrence, title, explanation).slice(0, ID_LENGTH);

/** Gives each an id that no other has, and that is none of `taken`. */
export function withIds(findings: Finding[], taken = new Set<string>()): Finding[] {
  for (const { id } of findings) if (id) taken.add(id);
  return findings.map((finding) => {
    let id = findingId(finding);
    while (!finding.id && taken.has(id)) id = digest(id).slice(0, ID_LENGTH);
    taken.add(id);
    return { id, ...finding };
  });
}

export function accountsOf(finding: Finding): Account[] {
  const { accounts, seats, severity, title, explanation, suggestion } = finding;
  return accounts ?? [{ seat: seats[0] ?? '', severity, title, explanation, suggestion }];
}

/** Whether these words describe a fault that one of the earlier accounts did. */
export const saysAgain = (
  now: Wording,
  before: { quote: string | null; accounts: Omit<Wording, 'quote'>[] },
): boolean => before.accounts.some((account) => isSameFault(now, { ...account, quote: before.quote }));
