// Linux drops a mount when its file is replaced from outside, as editors do on saving.
// Limit: a folder that holds a hidden file cannot be renamed during a call.
import { closeSync, type FSWatcher, fstatSync, lstatSync, openSync, watch } from 'node:fs';
import { dirname } from 'node:path';

const POLL_MS = 250;
/** Needs no permission on the file, and keeps its number from going to a new one. */
const O_PATH = 0o10000000;

/** Notices when another file or folder takes the place of one. */
export class ReplacementWatch {
  private readonly controller = new AbortController();
  private readonly opened = new Map<string, number>();
  private readonly watchers: FSWatcher[] = [];
  private readonly timer = setInterval(() => this.check(), POLL_MS).unref();
  private replaced: string | undefined;
  readonly signal = this.controller.signal;

  add(paths: string[]): void {
    const fresh = paths.filter((path) => !this.opened.has(path));
    for (const path of fresh) this.opened.set(path, openSync(path, O_PATH));
    for (const folder of new Set(fresh.map((path) => dirname(path)))) {
      try {
        const watcher = watch(folder, { persistent: false }, (event) => event === 'rename' && this.check());
        this.watchers.push(watcher.on('error', () => {}));
      } catch {
        // The system is out of watches, so the timer finds it.
      }
    }
  }

  /** The first path that was replaced. */
  check(): string | undefined {
    this.replaced ??= [...this.opened].find(([path, file]) => isAnother(path, file))?.[0];
    if (this.replaced) this.controller.abort();
    return this.replaced;
  }

  close(): void {
    clearInterval(this.timer);
    for (const watcher of this.watchers) watcher.close();
    for (const file of this.opened.values()) closeSync(file);
    this.opened.clear();
  }
}

function isAnother(path: string, file: number): boolean {
  try {
    return lstatSync(path, { bigint: true }).ino !== fstatSync(file, { bigint: true }).ino;
  } catch {
    return false;
  }
}
