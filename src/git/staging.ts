import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { foldersUp, realPathIfThere } from '../files/folders';
import { type Content, isLink, readContent } from '../files/tree-entries';
import { stepsTo } from './layout';

export interface Write extends Content {
  path: string;
  /** The name under which it waits. */
  slot: string;
  /** The umask has no say in its mode. */
  keepsMode: boolean;
}

export const foldedName = (path: string): string => path.normalize().toLowerCase();

/** Fails if anything but folders is inside. */
function removeEmptyTree(folder: string): void {
  for (const name of readdirSync(folder))
    if (lstatSync(join(folder, name)).isDirectory()) removeEmptyTree(join(folder, name));
  rmdirSync(folder);
}

/**
 * A folder in the working tree where new files are written whole, to be renamed into place. So whenever we are killed,
 * each file is either the old one or the new one.
 */
export class Staging {
  private readonly folder: string;
  /** An earlier process was stopped. */
  readonly isResumed: boolean;

  constructor(
    private readonly root: string,
    name: string,
  ) {
    this.folder = join(root, name);
    this.isResumed = existsSync(this.folder);
  }

  /** What an earlier process left waiting. */
  read(slot: string): Content | undefined {
    return readContent(this.folder, slot);
  }

  /** Changes none of the user's files, and throws if `commit` could not. */
  prepare(writes: Write[], removals: string[]): void {
    const { dev } = lstatSync(this.root);
    for (const parent of new Set(
      [...writes.map(({ path }) => path), ...removals].map((path) => dirname(join(this.root, path))),
    )) {
      const folder =
        foldersUp(parent).find((each) => realPathIfThere(each) === each && lstatSync(each).isDirectory()) ?? this.root;
      accessSync(folder, constants.W_OK);
      if (lstatSync(folder).dev !== dev) throw new Error(`${folder} is on another file system`);
    }
    try {
      if (!this.isResumed) mkdirSync(this.folder, { mode: 0o700 });
      writeFileSync(join(this.folder, '.gitignore'), '*\n');
      for (const write of writes) this.stage(write);
    } catch (error) {
      this.abandon();
      throw error;
    }
  }

  /** A file is removed only after its successor is in place, unless it stands in that one's way. */
  commit(writes: Write[], removals: string[]): void {
    const removed = new Set(removals.map(foldedName));
    const emptied = new Set([...removed].flatMap(stepsTo));
    const mustWait = ({ path }: Write): boolean =>
      emptied.has(foldedName(path)) || stepsTo(foldedName(path)).some((step) => removed.has(step));
    for (const write of writes) if (!mustWait(write)) this.place(write);
    for (const path of removals) rmSync(join(this.root, path));
    for (const write of writes) if (mustWait(write)) this.place(write);
  }

  /** Keeps what an earlier process left, which may be the only copy of a file. */
  abandon(): void {
    if (!this.isResumed) this.close();
  }

  close(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  private stage({ slot, mode, bytes, keepsMode }: Write): void {
    // What waits in the slot may be the only copy, so that too is replaced in one step.
    const partial = join(this.folder, 'partial');
    rmSync(partial, { force: true });
    if (isLink(mode)) symlinkSync(bytes, partial);
    else writeFileSync(partial, bytes, { mode: mode & 0o777 });
    if (keepsMode && !isLink(mode)) chmodSync(partial, mode & 0o7777);
    renameSync(partial, join(this.folder, slot));
  }

  private place({ path, slot }: Write): void {
    const target = join(this.root, path);
    mkdirSync(dirname(target), { recursive: true });
    if (lstatSync(target, { throwIfNoEntry: false })?.isDirectory()) removeEmptyTree(target);
    renameSync(join(this.folder, slot), target);
  }
}
