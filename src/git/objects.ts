import { createHash } from 'node:crypto';
import type { Git } from './git';

/** For `info/attributes`, which beats every other source: git then takes and gives the bytes on disk. */
export const NO_CONVERSION = '* -text -filter -ident -working-tree-encoding\n';

/** Whether git would give these bytes an id that begins so. */
export const hasBlobId = (bytes: Buffer, id: string): boolean =>
  (id.length > 40 ? ['sha256'] : id.length === 40 ? ['sha1'] : ['sha1', 'sha256']).some((hash) =>
    createHash(hash).update(`blob ${bytes.length}\0`).update(bytes).digest('hex').startsWith(id),
  );

const replaced = (bytes: Buffer, from: RegExp, to: string): Buffer =>
  Buffer.from(bytes.toString('latin1').replace(from, to), 'latin1');

export const withLf = (bytes: Buffer): Buffer => replaced(bytes, /\r\n/g, '\n');
export const withCrlf = (bytes: Buffer): Buffer => replaced(bytes, /\r?\n/g, '\r\n');
export const isAllCrlf = (bytes: Buffer): boolean => bytes.includes('\r\n') && withCrlf(bytes).equals(bytes);

const lines = (ids: string[]): string => ids.map((id) => `${id}\n`).join('');

/** Zero for one that is missing. */
export async function blobSizes(git: Git, ids: string[]): Promise<number[]> {
  if (ids.length === 0) return [];
  const output = await git.output(['cat-file', '--batch-check=%(objectsize)'], { input: lines(ids) });
  return output
    .toString()
    .split('\n', ids.length)
    .map((size) => Number(size) || 0);
}

/** Undefined for one that is missing. */
export async function readBlobs(git: Git, ids: string[]): Promise<(Buffer | undefined)[]> {
  if (ids.length === 0) return [];
  const { stdout } = await git.attempt(['cat-file', '--batch'], { input: lines(ids), maxBytes: 2 ** 30 });
  let offset = 0;
  return ids.map(() => {
    const start = stdout.indexOf('\n', offset) + 1;
    if (start === 0) return undefined;
    const [, type, size] = /^\w+ (\w+) (\d+)\n$/.exec(stdout.toString('latin1', offset, start)) ?? [];
    offset = size === undefined ? start : start + Number(size) + 1;
    return type === 'blob' ? stdout.subarray(start, offset - 1) : undefined;
  });
}
