import { createHash } from 'node:crypto';
import type { Git } from './run';
import { gitLine, gitOutput, tryGit } from './run';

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

export { missingObjects } from './run';

/** Undefined for one that is missing. */
export async function blobSizes(git: Git, ids: string[]): Promise<(number | undefined)[]> {
  if (ids.length === 0) return [];
  const output = await gitOutput(git, ['cat-file', '--batch-check=%(objectsize)'], { input: lines(ids) });
  return output
    .toString()
    .split('\n', ids.length)
    .map((size) => (/^\d+$/.test(size) ? Number(size) : undefined));
}

/** Undefined for one that is missing. */
export async function readBlobs(git: Git, ids: string[]): Promise<(Buffer | undefined)[]> {
  if (ids.length === 0) return [];
  const { stdout } = await tryGit(git, ['cat-file', '--batch'], { input: lines(ids), maxBytes: 2 ** 30 });
  let offset = 0;
  return ids.map(() => {
    const start = stdout.indexOf('\n', offset) + 1;
    if (start === 0) return undefined;
    const [, type, size] = /^\w+ (\w+) (\d+)\n$/.exec(stdout.toString('latin1', offset, start)) ?? [];
    offset = size === undefined ? start : start + Number(size) + 1;
    return type === 'blob' ? stdout.subarray(start, offset - 1) : undefined;
  });
}

/** At most `maxBytes` from its start. Undefined if it is missing. */
export async function readBlob(
  git: Git,
  name: string,
  maxBytes: number,
): Promise<{ bytes: Buffer; isWhole: boolean } | undefined> {
  const { exitCode, stdout, overflowed } = await tryGit(git, ['cat-file', 'blob', name], { maxBytes });
  return exitCode === 0 || overflowed ? { bytes: stdout, isWhole: !overflowed } : undefined;
}

/** The id of each path's file in a commit, through links that stay in the tree. */
export async function blobsAt(git: Git, commit: string, paths: string[]): Promise<(string | undefined)[]> {
  const args = ['cat-file', '--batch-check=%(objecttype) %(objectname)', '--follow-symlinks'];
  const output = await gitOutput(git, args, { input: lines(paths.map((path) => `${commit}:${path}`)) });
  // A link that leads out of the tree, or nowhere, is answered in two lines.
  const answers = output.toString().replace(/^(symlink|dangling|loop|notdir) \d+\n.*$/gm, '$1');
  return answers.split('\n').map((answer) => /^blob (\w+)$/.exec(answer)?.[1]);
}

/** Whether a commit has anything at that path, be it a dead link or a file that a partial clone lacks. */
export const hasEntryAt = async (git: Git, commit: string, path: string): Promise<boolean> =>
  (await gitLine(git, ['rev-parse', '--verify', '--quiet', `${commit}:${path}`])) !== null;
