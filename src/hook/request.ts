// What is remembered of the request that a host's session is working on.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { parseJson } from '../core/json';
import { listFolder } from '../files/folders';
import { stateDir } from '../files/paths';
import { replaceFile } from '../files/replace';

const KEPT_MS = 7 * 86_400_000;

const requestSchema = z.object({
  /** The host's name for it, if it has one. */
  id: z.optional(z.string()),
  root: z.string(),
  before: z.object({ tree: z.string(), commit: z.nullable(z.string()), time: z.number() }),
  timesSentBack: z.number(),
  /** The tree that was last given to a reviewer. */
  reviewed: z.optional(z.string()),
  /** The findings that the host was last sent, until a review finds none: their fence's tag and their run. */
  sent: z.optional(z.object({ tag: z.string(), run: z.optional(z.string()) })),
});

export type HostRequest = z.infer<typeof requestSchema>;

const sessionsFolder = (): string => join(stateDir(), 'hook');

export const sessionFolder = (host: string, session: string): string =>
  join(sessionsFolder(), `${host}-${createHash('sha256').update(session).digest('hex').slice(0, 24)}`);

export function readRequest(folder: string): HostRequest | undefined {
  const path = join(folder, 'request.json');
  return existsSync(path) ? requestSchema.safeParse(parseJson(readFileSync(path, 'utf8'))).data : undefined;
}

export const saveRequest = (folder: string, request: HostRequest): void =>
  replaceFile(join(folder, 'request.json'), JSON.stringify(request));

/** Empties this session's folder, and removes those that have long been idle. */
export function startAfresh(folder: string): void {
  for (const { name } of listFolder(sessionsFolder())) {
    const path = join(sessionsFolder(), name);
    const usedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (path === folder || Date.now() - usedAt > KEPT_MS) rmSync(path, { recursive: true, force: true });
  }
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}
