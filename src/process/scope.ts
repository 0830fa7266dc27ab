import { mkdirSync, statfsSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { type Reaper, startReaper } from './reaper';
import { removeTree } from './remove';
import type { TreeRoot } from './tree';

/** What belongs to one call and must not outlive it: marked processes and a private folder. */
export class Scope {
  private readonly name = `${process.pid}x${Math.random().toString(36).slice(2)}`;
  /** A variable of its own for each call, so that nested calls carry all their ancestors' markers. */
  readonly marker = `CLI_AGENTS_CALL_${this.name}`;
  readonly scratchDir = resolve(tmpdir(), `cli-agents-${this.name}`);
  private reaper: Reaper | undefined;
  private hasScratchDir = false;

  /** @param isNested Its process carries an open scope's marker and it has no folder, so that scope's reaper will do. */
  constructor(isNested = false) {
    if (isNested && process.platform === 'linux') this.reaper = { watch() {}, release() {} };
  }

  /** Comes before anything that would need cleaning up. */
  open(): Reaper {
    this.reaper ??= startReaper(this.marker, this.scratchDir);
    return this.reaper;
  }

  watch(root: TreeRoot): void {
    this.open().watch(root);
  }

  /** Returns the file's path. */
  write(name: string, content: string | Buffer): string {
    this.open();
    // Not recursive, so that it fails if someone else made the folder first.
    if (!this.hasScratchDir) mkdirSync(this.scratchDir, { mode: 0o700 });
    this.hasScratchDir = true;
    const path = join(this.scratchDir, name);
    if (name.includes('/')) mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode: typeof content === 'string' && content.startsWith('#!') ? 0o700 : 0o600 });
    return path;
  }

  isFull(): boolean {
    return statfsSync(dirname(this.scratchDir)).bavail === 0;
  }

  close(): void {
    try {
      if (this.hasScratchDir) removeTree(this.scratchDir, 2);
    } catch {
      // A folder that cannot be removed must not cost the answer.
    }
    this.reaper?.release();
  }
}
