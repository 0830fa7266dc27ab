import { closeSync, constants, lstatSync, openSync, readlinkSync, readSync } from 'node:fs';
import type { Git } from '../../../git/git';
import { blobSizes, missingObjects, readBlob, readBlobs } from '../../../git/objects';
import { MEGABYTE } from './change';
import { pack } from './pack';

export interface Content {
  size: number;
  /** Only the beginning of a large file. */
  bytes: Buffer;
}

const LARGE_FILE_BYTES = MEGABYTE;
const SAMPLE_BYTES = LARGE_FILE_BYTES / 2;
const BATCH_BYTES = 16 * MEGABYTE;

/** A symbolic link is read as git stores it: its target's name, never what that holds. */
export function readWorkingFile(path: string, wholeUpTo = LARGE_FILE_BYTES): Content {
  const stats = lstatSync(path);
  if (stats.isSymbolicLink()) return { size: stats.size, bytes: readlinkSync(path, 'buffer') };
  if (!stats.isFile()) throw new Error('not a regular file');
  const buffer = Buffer.alloc(stats.size > wholeUpTo ? SAMPLE_BYTES : stats.size);
  const file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    return { size: stats.size, bytes: buffer.subarray(0, readSync(file, buffer)) };
  } finally {
    closeSync(file);
  }
}

function present<Value>(value: Value | undefined): Value {
  if (value === undefined) throw missingObjects();
  return value;
}

/** Reads many blobs with few processes, and holds only one batch of them at a time. */
export async function* readContents(git: Git, ids: string[]): AsyncGenerator<[id: string, content: Content]> {
  const blobs = (await blobSizes(git, ids)).map((size, index) => ({ id: ids[index] ?? '', size: present(size) }));
  const small = blobs.filter(({ size }) => size <= LARGE_FILE_BYTES);
  for (const batch of pack(small, ({ size }) => size, BATCH_BYTES)) {
    const read = await readBlobs(
      git,
      batch.map(({ id }) => id),
    );
    for (const [index, { id, size }] of batch.entries()) yield [id, { size, bytes: present(read[index]) }];
  }
  for (const { id, size } of blobs.filter((blob) => blob.size > LARGE_FILE_BYTES))
    yield [id, { size, bytes: present(await readBlob(git, id, SAMPLE_BYTES)).bytes }];
}
