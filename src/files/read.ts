import { constants, createReadStream, openSync, readFileSync, type Stats, statSync } from 'node:fs';
import { Socket } from 'node:net';
import { errorMessage, Refusal, systemErrorCode, usageError } from '../core/errors';
import { withCommas } from '../core/text';
import { decodeText } from './decode-text';
import { type ReadContext, readStream } from './stream';

export type { ReadContext };

export const MAX_PROMPT_BYTES = 8 * 1024 * 1024;

/** UTF-16 can take twice the bytes of the same text in a prompt. */
export const MAX_TEXT_BYTES = MAX_PROMPT_BYTES * 2 + 2;

export const tooLargeError = (source: string, size: string, limit: number): Refusal =>
  usageError(
    `${source} is ${size} bytes, and the limit is ${withCommas(limit)} bytes (${limit / 2 ** 20} MiB).`,
    limit < MAX_PROMPT_BYTES
      ? 'Check that it is the right file, and shorten it.'
      : 'Send less, or name the files and let the agent read them.',
  );

function readAny(
  path: string,
  stats: Stats,
  source: string,
  maxBytes: number,
  context: ReadContext,
): Buffer | Promise<Buffer> {
  if (stats.isDirectory()) throw usageError(`${source} is a directory.`, 'Name a file.');
  if (stats.isFile() && !context.consume) return readFileSync(path);
  // A blocking read of a named pipe could be neither timed out nor cancelled.
  const stream = stats.isFIFO()
    ? new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false })
    : createReadStream(path);
  return readStream(stream, source, maxBytes, context);
}

/** `what` names the file's purpose in errors. They give `limit`, where that is below what may be read. */
export async function readBytes(
  path: string,
  what: string,
  context: ReadContext,
  maxBytes: number,
  limit = maxBytes,
): Promise<Buffer> {
  const source = `${what} ${path}`;
  try {
    const stats = statSync(path);
    if (stats.size > maxBytes) throw tooLargeError(source, withCommas(stats.size), limit);
    const bytes = await readAny(path, stats, source, maxBytes, context);
    if (bytes.length > maxBytes) throw tooLargeError(source, `over ${withCommas(maxBytes)}`, limit);
    return bytes;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const cause = systemErrorCode(error) === 'ENOENT' ? 'does not exist.' : `cannot be read: ${errorMessage(error)}`;
    throw usageError(`${source} ${cause}`, 'Check the path. It is relative to where you are, not to --cwd.');
  }
}

export const readTextFile = async (path: string, what: string, context: ReadContext): Promise<string> =>
  decodeText(await readBytes(path, what, context, MAX_TEXT_BYTES, MAX_PROMPT_BYTES), `${what} ${path}`, context.warn);
