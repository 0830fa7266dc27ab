// What the agents of a live run are doing, for whoever watches from another process. Losing it loses nothing else.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Activity, RunEvent } from '../core/events';
import { asArray, asObject, parseJson } from '../core/json';
import type { CallLabel } from '../core/result';
import { oneLine } from '../core/text';
import { replaceFile } from '../files/replace';
import { FILES, runFolder } from './folder';

const WRITE_DELAY_MS = 250;
const MAX_KEPT = 50;
const MAX_CHARACTERS = 300;

export type ToolActivity = Exclude<Activity, { type: 'text' }> & CallLabel;
type Numbered = ToolActivity & { number: number };

const pathOf = (id: string): string => join(runFolder(id), FILES.activity);

export function clearActivity(id: string): void {
  try {
    rmSync(pathOf(id), { force: true });
  } catch {
    // Only a live run's is read.
  }
}

/** Keeps the latest events, which a call has masked already, and writes them a few times a second at most. */
export class ActivityLog {
  private readonly kept: Numbered[] = [];
  private count = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly id: string) {}

  add(event: RunEvent): void {
    if (event.type !== 'tool' && event.type !== 'retry') return;
    if (this.kept.push({ ...event, number: ++this.count }) > MAX_KEPT) this.kept.shift();
    this.timer ??= setTimeout(() => this.write(), WRITE_DELAY_MS).unref();
  }

  close(): void {
    clearTimeout(this.timer);
    if (this.count > 0) clearActivity(this.id);
  }

  private write(): void {
    this.timer = undefined;
    const cut = (_field: string, value: unknown): unknown =>
      typeof value === 'string' && value.length > MAX_CHARACTERS ? oneLine(value, MAX_CHARACTERS) : value;
    try {
      replaceFile(pathOf(this.id), JSON.stringify(this.kept, cut));
    } catch {
      // The next save of the state reports a folder that cannot be written.
    }
  }
}

function parseEntry(entry: unknown): Numbered | [] {
  const { type, number, seat, step, round, name, detail, message } = asObject(entry);
  if (typeof number !== 'number' || typeof seat !== 'string' || typeof step !== 'string' || typeof round !== 'number')
    return [];
  const label = { number, seat, step, round };
  if (type === 'tool' && typeof name === 'string' && typeof detail === 'string')
    return { ...label, type, name, detail };
  return type === 'retry' && typeof message === 'string' ? { ...label, type, message } : [];
}

/** Returns a function that gives what is new since it was last called. */
export function activityReader(id: string): () => ToolActivity[] {
  let seen = 0;
  return () => {
    try {
      const entries = asArray(parseJson(readFileSync(pathOf(id), 'utf8'))).flatMap(parseEntry);
      const fresh = entries.filter(({ number }) => number > seen);
      seen = fresh.at(-1)?.number ?? seen;
      return fresh;
    } catch {
      return [];
    }
  };
}
