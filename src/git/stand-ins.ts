// What a tree of ours holds in place of a secret file, so that a diff shows that the file is there or has changed.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../core/digest';
import { statEntry } from '../files/tree-entries';
import { Scope } from '../process/scope';
import { type Git, gitOutput } from './run';

const MAX_READ_BYTES = 2 ** 20;

export type IsCode = (path: string, line: string) => boolean;

function standIn(root: string, path: string, isCode: IsCode): string {
  const stats = statEntry(root, path);
  const isRead = stats?.isFile() && stats.size <= MAX_READ_BYTES;
  const version = isRead ? readFileSync(join(root, path)) : Buffer.from(`${stats?.size} ${stats?.mtimeMs}`);
  const digest = (text: string): string => sha256(`${path}\0${text}`);
  const head = `# ${digest(version.toString('latin1'))}`;
  // A binary file stays one.
  if (version.includes(0)) return `${head}${'\0'.repeat(16)}\n`;
  // Each line of code stays one, so that a review of the stand-in sees when code was added.
  const code = isRead
    ? version
        .toString()
        .split('\n')
        .filter((line) => isCode(path, line))
    : [];
  return `${head}\n${code.map((line) => `code(${digest(line)})\n`).join('')}`;
}

/** Stores one for each of these files under `root`. Returns entries as `update-index --index-info` reads them. */
export async function storeStandIns(git: Git, root: string, paths: string[], isCode: IsCode): Promise<string[]> {
  if (paths.length === 0) return [];
  const scope = new Scope();
  try {
    const input = paths.map((path, at) => `${scope.write(`stand-in-${at}`, standIn(root, path, isCode))}\n`).join('');
    const ids = await gitOutput(git, ['hash-object', '-w', '--no-filters', '--stdin-paths'], { input });
    return ids
      .toString()
      .trim()
      .split('\n')
      .map((id, at) => `100644 ${id}\t${paths[at]}`);
  } finally {
    scope.close();
  }
}
