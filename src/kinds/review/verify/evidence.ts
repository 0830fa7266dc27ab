import { findQuote, isTrivial } from '../findings/find-quote';
import type { Finding } from '../findings/finding';
import { candidatesFor, withoutAtEscapes } from '../findings/locate';
import type { Sources } from '../findings/sources';
import type { ReviewJob } from '../saved';
import type { Ruling } from './answer';

type Evidence = Extract<Finding['evidence'], object>;

/** The evidence under its file's real name, or null if that file does not have the quote. */
export async function checkEvidence(
  { file, quote }: Pick<Ruling, 'file' | 'quote'>,
  job: ReviewJob,
  sources: Sources,
): Promise<Evidence | null> {
  if (!file || !quote || isTrivial(quote)) return null;
  for (const path of candidatesFor(file, job)) {
    const stretches = (await sources.read(path)) ?? [];
    const found = [quote, withoutAtEscapes(quote)].find((reading) => findQuote(stretches, reading).length > 0);
    if (found) return { file: path, quote: found };
  }
  return null;
}
