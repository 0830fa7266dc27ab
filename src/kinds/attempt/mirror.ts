// A folder that is copied once, and afterwards only mended where a check has changed it.
import { lstatSync, mkdirSync, readdirSync, type Stats } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { usageError } from '../../core/errors';
import { oneLine } from '../../core/text';
import { isInside, realPathIfThere } from '../../files/folders';
import { capture } from '../../process/capture';
import { removeTree } from '../../process/remove';
import { copyTree } from './installed';

const COPY_LIMIT_MS = 3_600_000;

interface Stamp {
  mark: string;
  entries?: Map<string, Stamp>;
}

/** No program can set a file's ctime back. */
const markOf = (stats: Stats): string =>
  stats.isDirectory() ? `${stats.mode}` : `${stats.ino} ${stats.ctimeMs} ${stats.mtimeMs} ${stats.size}`;

function stampOf(path: string): Stamp {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return { mark: stats ? markOf(stats) : '' };
  return { mark: markOf(stats), entries: new Map(readdirSync(path).map((name) => [name, stampOf(`${path}/${name}`)])) };
}

/** `cp` is several times as fast as Node here. What the user cannot read, a check could not read either. */
export async function copyFolder(from: string, to: string, without: Set<string>, signal: AbortSignal): Promise<void> {
  mkdirSync(to, { recursive: true });
  const env = { PATH: process.env.PATH, LC_ALL: 'C' };
  const { exitCode, stderr } = await capture('cp', ['-a', `${from}/.`, to], {
    cwd: '/',
    env,
    signal,
    timeoutMs: COPY_LIMIT_MS,
  });
  signal.throwIfAborted();
  const said = stderr.toString().trim().split('\n');
  const fault = said.find((line) => !/(Permission denied|not permitted|No such file or directory)$/.test(line));
  if (exitCode !== 0 && fault !== undefined)
    throw usageError(
      `${from} cannot be copied for the check: ${oneLine(fault, 200)}`,
      'Point TMPDIR at a folder with more room, or install bubblewrap 0.11, which needs no copy.',
    );
  for (const secret of without) {
    const path = join(to, relative(from, secret));
    if (isInside(from, secret) && realPathIfThere(dirname(path)) === dirname(path)) removeTree(path);
  }
}

/** Lays one folder's entries over another's, and follows no link in either. */
export function layOver(from: string, to: string): void {
  if ([from, to].every((path) => lstatSync(path, { throwIfNoEntry: false })?.isDirectory())) {
    for (const name of readdirSync(from)) layOver(join(from, name), join(to, name));
    return;
  }
  removeTree(to);
  copyTree(from, to);
}

export class Mirror {
  private stamp: Stamp;

  /** `path` holds what `source` does, less the paths in `without`. */
  constructor(
    private readonly source: string,
    readonly path: string,
    private readonly without = new Set<string>(),
  ) {
    this.stamp = stampOf(path);
  }

  /** Undoes every write. Nothing may be running in the folder. */
  async reset(signal: AbortSignal): Promise<void> {
    try {
      this.stamp = this.mend(this.source, this.path, this.stamp);
    } catch {
      // A read-only folder, or a name that is no text.
      removeTree(this.path);
      await copyFolder(this.source, this.path, this.without, signal);
      this.stamp = stampOf(this.path);
    }
  }

  private mend(source: string, path: string, stamp: Stamp): Stamp {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats || markOf(stats) !== stamp.mark) {
      if (stats) removeTree(path);
      copyTree(source, path, this.without);
      return stampOf(path);
    }
    const { entries } = stamp;
    if (!entries) return stamp;
    for (const name of readdirSync(path)) {
      if (name.includes('\uFFFD')) throw new Error('A name is no text.');
      if (!entries.has(name)) removeTree(`${path}/${name}`);
    }
    for (const [name, inner] of entries) entries.set(name, this.mend(`${source}/${name}`, `${path}/${name}`, inner));
    return stamp;
  }
}
