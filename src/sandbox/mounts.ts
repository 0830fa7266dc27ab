import { statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { foldersUp, isInside, realPathIfThere } from '../files/folders';
import type { Layer } from './view';

/** `hidden` is empty and read-only. `private` is empty, writable, and gone after the call. */
type Mount = { kind: 'read' | 'write' | 'hidden' | 'private'; source: string } | ({ kind: 'layer' } & Layer);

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
  add(kind: Exclude<Mount['kind'], 'layer'>, path: string): void {
    const source = realPathIfThere(path);
    if (source && source !== '/') this.set(source, { kind, source });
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

  toArguments(): string[] {
    const sealing: string[] = [];
    const mounting = [...this.byPath]
      .sort(([a], [b]) => a.length - b.length)
      .flatMap(([path, mount]) => {
        if (mount.kind === 'read') return ['--ro-bind-try', mount.source, path];
        if (mount.kind === 'write') return ['--bind', mount.source, path];
        if (mount.kind === 'private') return ['--tmpfs', path];
        if (mount.kind === 'layer') return overlayArguments(mount);
        const stats = statSync(mount.source, { throwIfNoEntry: false });
        if (!stats || this.isOutOfSight(path, mount.source)) return [];
        if (!stats.isDirectory()) return ['--ro-bind', this.emptyFile, path];
        sealing.push('--remount-ro', path);
        return ['--tmpfs', path];
      });
    return [...mounting, ...sealing];
  }
}
