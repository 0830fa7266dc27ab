import { usageError } from '../../../core/errors';
import { resolvePath } from '../../../files/paths';
import { readBytes } from '../../../files/read';
import type { ReadContext } from '../../../files/stream';
import type { CommandLine } from '../../shared/preparation';
import { namesStdin } from '../../shared/prompt';

/** Far above what a review takes, since excluded files do not count towards that. */
const MAX_DIFF_BYTES = 256 * 1024 * 1024;

export async function readDiff(path: string, line: CommandLine, context: ReadContext): Promise<Buffer> {
  if (!namesStdin(line, path)) return readBytes(resolvePath(path), 'The diff', context, MAX_DIFF_BYTES);
  const bytes = (await line.readStdin?.('named', MAX_DIFF_BYTES, context)) ?? Buffer.alloc(0);
  if (bytes.length <= MAX_DIFF_BYTES) return bytes;
  throw usageError('The diff on stdin is over 256 MiB.', 'Leave generated files out of it, as --exclude would.');
}
