import type { Readable } from 'node:stream';
import { errorMessage, usageError } from '../core/errors';
import { formatDuration } from '../core/format';

const NOTICE_MS = 2000;
const DEFAULT_IDLE_MS = 360_000;

export interface ReadContext {
  warn(message: string): void;
  /** Tells a person who is watching why nothing happens. */
  notice?(message: string): void;
  idleTimeoutMs?: number;
  signal?: AbortSignal;
  /** Takes each chunk as it comes, so that the read itself keeps none. It ends the read by throwing. */
  consume?(chunk: Buffer): void;
}

/** Reads to the end, however slow, but not through a silence as long as the idle limit. Stops once over `maxBytes`. */
export function readStream(stream: Readable, source: string, maxBytes: number, context: ReadContext): Promise<Buffer> {
  const { idleTimeoutMs = DEFAULT_IDLE_MS, signal } = context;
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const finish = (error?: unknown): void => {
      clearTimeout(notice);
      clearTimeout(idle);
      signal?.removeEventListener('abort', cancel);
      stream.destroy();
      if (error) reject(error);
      else resolve(Buffer.concat(chunks));
    };
    const cancel = (): void => finish(new Error('stopped'));
    const remedy = source === 'stdin' ? 'Close it, or pass --no-stdin.' : 'Check the program that writes it.';
    let noticed = false;
    const notice = setTimeout(() => {
      if (!noticed) context.notice?.(`Waiting for ${source} to end. ${remedy}`);
      noticed = true;
    }, NOTICE_MS);
    const idle = setTimeout(
      () => finish(usageError(`${source} stayed open and silent for ${formatDuration(idleTimeoutMs)}.`, remedy)),
      idleTimeoutMs,
    );
    signal?.addEventListener('abort', cancel);
    stream.on('data', (chunk: Buffer) => {
      notice.refresh();
      idle.refresh();
      bytes += chunk.length;
      try {
        if (context.consume) context.consume(chunk);
        else chunks.push(chunk);
        if (bytes > maxBytes) finish();
      } catch (error) {
        finish(error);
      }
    });
    stream.once('end', () => finish());
    stream.once('error', (error) => finish(usageError(`${source} cannot be read: ${errorMessage(error)}`, remedy)));
    if (signal?.aborted) cancel();
  });
}
