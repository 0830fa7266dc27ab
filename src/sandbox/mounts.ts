import { lstatSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { foldersUp, isInside, realPathIfThere } from '../files/folders';

/** A folder that can be written, while what it shows stays as it is. */
export interface Layer {
  path: string;
  /** What it shows. A later one lies over an earlier one. */
  sources: string[];
  /** The folder that takes the writes. Without one they are thrown away. */
  kept?: string;
  /** A copy that is mounted where no overlay can be, and the paths in it that show the original instead. */
  standIn?: string;
  readOnly?: string[];
}

/** `hidden` is empty and read-only. `private` is empty, writable, and gone after the call. */
type Kind = 'read' | 'write' | 'hidden' | 'private';
type Mount = { kind: Kind; source: string; isSecret?: true; standIn?: string } | ({ kind: 'layer' } & Layer);

/** Each entry of a rebuilt folder costs a mount, and bubblewrap takes 9,000 arguments. */
const MAX_REBUILT_ENTRIES = 1000;

function shownBy(mount: Mount): string[] {
  if (mount.kind === 'layer') return mount.sources;
  return mount.kind === 'read' || mount.kind === 'write' ? [mount.source] : [];
}

const overlayArguments = ({ path, sources, kept }: Layer): string[] => [
  ...sources.flatMap((source) => ['--overlay-src', source]),
  ...(kept ? ['--overlay', kept, `${kept}.work`, path] : ['--tmp-overlay', path]),
];

/** What the sandbox lays over a read-only view of the whole machine. A deeper path wins, and then a later one. */
export class Mounts {
  private readonly byPath = new Map<string, Mount>();

  constructor(private readonly emptyFile: string) {}

  /** For a path that is known to be real, and need not exist outside. */
  set(path: string, mount: Mount): void {
    this.byPath.set(path, mount);
  }

  /** Follows links, and passes over what does not exist. */
  add(kind: Kind, path: string): void {
    const source = realPathIfThere(path);
    if (source && source !== '/') this.set(source, { kind, source });
  }

  /** Stays hidden for the whole call. A file shows what `standIn` holds, or nothing. */
  hideSecret(path: string, standIn?: string): void {
    if (path !== '/') this.set(path, { kind: 'hidden', source: path, isSecret: true, standIn });
  }

  /** Whether anything from below `top` down to `folder` is kept from being written. */
  restricts(top: string, folder: string): boolean {
    return foldersUp(folder).some(
      (each) => isInside(top, each) && (this.byPath.get(each)?.kind ?? 'write') !== 'write',
    );
  }

  /** Makes a path readable, unless something else was decided for it. */
  reveal(path: string): void {
    if (!this.byPath.has(path)) this.set(path, { kind: 'read', source: path });
  }

  /** Hides in a second place what is hidden in a folder. */
  hideAlike(folder: string, place: string): void {
    for (const [path, mount] of [...this.byPath])
      if (mount.kind === 'hidden' && isInside(folder, path)) this.set(join(place, relative(folder, path)), mount);
  }

  /** The nearest mount above a path. */
  private over(path: string): Mount | undefined {
    return foldersUp(dirname(path))
      .map((folder) => this.byPath.get(folder))
      .find(Boolean);
  }

  /** Mounting on what is out of sight would bring its name back. */
  private isOutOfSight(path: string, source: string): boolean {
    const over = this.over(path);
    return over !== undefined && !shownBy(over).some((folder) => isInside(folder, source));
  }

  /** Mounts each entry of a read-only folder by itself. Undefined if the folder is another kind, or cannot be listed. */
  private entryMounts(folder: string): string[][] | undefined {
    const place = foldersUp(folder).find((each) => this.byPath.has(each));
    const mount = place === undefined ? undefined : this.byPath.get(place);
    if (folder === '/' || (mount && (mount.kind !== 'read' || mount.source !== place))) return undefined;
    try {
      return readdirSync(folder)
        .map((name) => join(folder, name))
        .filter((path) => !this.byPath.has(path))
        .map((path) =>
          lstatSync(path).isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : ['--ro-bind-try', path, path],
        );
    } catch {
      return undefined;
    }
  }

  /**
   * A mount is lost when its file is replaced from outside, so the folder of a secret file is rebuilt from its entries.
   * A writable folder cannot be, since its new files would be lost. `fragile` is what must then not be replaced.
   */
  lay(): { args: string[]; fragile: string[] } {
    const laid = new Map<string, string[]>();
    const rebuilt = new Map<string, string[] | undefined>();
    const sealed = new Set<string>();
    const fragile = new Set<string>();
    let room = MAX_REBUILT_ENTRIES;
    const rebuild = (folder: string): boolean => {
      if (!rebuilt.has(folder)) {
        const entries = this.entryMounts(folder);
        const fits = entries !== undefined && entries.length <= room;
        if (fits) room -= entries.length;
        rebuilt.set(folder, fits ? ['--tmpfs', folder, ...entries.flat()] : undefined);
      }
      return rebuilt.get(folder) !== undefined;
    };
    for (const [path, mount] of this.byPath) {
      if (mount.kind === 'read') laid.set(path, ['--ro-bind-try', mount.source, path]);
      else if (mount.kind === 'write') laid.set(path, ['--bind', mount.source, path]);
      else if (mount.kind === 'private') laid.set(path, ['--tmpfs', path]);
      else if (mount.kind === 'layer')
        laid.set(path, mount.standIn ? ['--bind', mount.standIn, path] : overlayArguments(mount));
      else {
        const stats = statSync(mount.source, { throwIfNoEntry: false });
        if (!stats || this.isOutOfSight(path, mount.source)) continue;
        const isFolder = stats.isDirectory();
        laid.set(path, isFolder ? ['--tmpfs', path] : ['--ro-bind', mount.standIn ?? this.emptyFile, path]);
        if (isFolder) sealed.add(path);
        if (mount.isSecret) fragile.add(!isFolder && rebuild(dirname(path)) ? dirname(path) : mount.source);
      }
    }
    for (const [folder, args] of rebuilt) {
      if (!args) continue;
      laid.set(folder, args);
      sealed.add(folder);
    }
    const mounting = [...laid].sort(([a], [b]) => a.length - b.length).flatMap(([, args]) => args);
    return {
      args: [...mounting, ...[...sealed].flatMap((folder) => ['--remount-ro', folder])],
      fragile: [...fragile].filter((path) => !rebuilt.get(dirname(path))),
    };
  }
}
