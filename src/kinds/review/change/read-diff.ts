// Limit: the diff names the base whose configuration counts, so the size limit applies before a configured `exclude`.
import { usageError } from '../../../core/errors';
import { resolvePath } from '../../../files/paths';
import { readBytes } from '../../../files/read';
import type { ReadContext } from '../../../files/stream';
import type { CommandLine } from '../../shared/preparation';
import { namesStdin } from '../../shared/prompt';
import { DiffSieve } from './diff-sieve';
import type { SkipRule } from './skip';

/** Far above what a review takes, since excluded files do not count towards that. */
const MAX_DIFF_BYTES = 256 * 1024 * 1024;

/** The text of the files that `skipRule` leaves out is dropped, and too large a change is refused early. */
export async function readDiff(
  path: string,
  line: CommandLine,
  context: ReadContext,
  skipRule: SkipRule,
): Promise<Buffer> {
  const sieve = new DiffSieve(skipRule);
  const chunks: Buffer[] = [];
  let size = 0;
  const consume = (chunk: Buffer): void => {
    size += chunk.length;
    if (size > MAX_DIFF_BYTES) throw usageError('The diff is over 256 MiB.', 'Leave generated files out of it.');
    chunks.push(sieve.take(chunk));
  };
  if (namesStdin(line, path)) await line.readStdin?.('named', MAX_DIFF_BYTES, { ...context, consume });
  else await readBytes(resolvePath(path), 'The diff', { ...context, consume }, MAX_DIFF_BYTES);
  return Buffer.concat([...chunks, sieve.end()]);
}
