// What is remembered of the request that a host's session is working on.
// Limit: in Gemini CLI, a retry that another hook orders counts as a new request.

import { existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { sha256 } from '../core/digest';
import { type JsonObject, parseJson } from '../core/json';
import { listFolder } from '../files/folders';
import { stateDir } from '../files/paths';
import { replaceFile } from '../files/replace';
import type { HookHost } from './hosts';

/** For one request, and for its plans and its change each. */
export const MAX_TIMES_SENT_BACK = 2;

/** For a session whose end the host did not report. */
const KEPT_MS = 2 * 86_400_000;

const snapshotSchema = z.object({
  tree: z.string(),
  commit: z.nullable(z.string()),
  time: z.number(),
  branch: z.optional(z.string()),
  refs: z._default(z.record(z.string(), z.string()), {}),
  stashes: z._default(z.array(z.string()), []),
  lastMove: z.optional(z.string()),
});

/** Findings that the host was sent: their fence's tag and their run. */
const sentSchema = z.object({ tag: z.string(), run: z.optional(z.string()) });

const requestSchema = z.object({
  /** The host's name for it, if it has one. */
  id: z.optional(z.string()),
  root: z.string(),
  /** Where the work begins that has yet to pass a review. */
  before: snapshotSchema,
  /** The commit whose settings count, if `before` has moved on from it. */
  base: z.optional(z.nullable(z.string())),
  /** Of the last stop: true if all the host's work ended there, and otherwise the files at that moment. */
  stopped: z.optional(z.union([z.literal(true), snapshotSchema])),
  timesSentBack: z.number(),
  /** The tree that was last given to a reviewer. */
  reviewed: z.optional(z.string()),
  /** What the host was last sent about its change, until a review finds nothing. */
  sent: z.optional(sentSchema),
  /** Present once the host has proposed a plan for this request. */
  plansSentBack: z.optional(z.number()),
  /** The session's last reviewed plan. */
  plan: z.optional(z.object({ digest: z.string(), sent: z.optional(sentSchema) })),
  /** Only with --with-request: the user's messages, masked, oldest first. */
  words: z.optional(z.array(z.string())),
});

export type HostRequest = z.infer<typeof requestSchema>;

/** One event of a host, and the folder of its session. */
export interface Occasion {
  host: HookHost;
  event: JsonObject;
  folder: string;
  signal: AbortSignal;
}

const sessionsFolder = (): string => join(stateDir(), 'hook');

export const sessionFolder = (host: string, session: string): string =>
  join(sessionsFolder(), `${host}-${sha256(session).slice(0, 24)}`);

export function readRequest(folder: string): HostRequest | undefined {
  const path = join(folder, 'request.json');
  return existsSync(path) ? requestSchema.safeParse(parseJson(readFileSync(path, 'utf8'))).data : undefined;
}

export const saveRequest = (folder: string, request: HostRequest): void =>
  replaceFile(join(folder, 'request.json'), JSON.stringify(request));

export function noteStop(folder: string, stopped: HostRequest['stopped']): void {
  const request = readRequest(folder);
  if (request) saveRequest(folder, { ...request, stopped });
}

export const forgetSession = (folder: string): void => rmSync(folder, { recursive: true, force: true });

/** Removes the sessions that have long been idle, and all of this host's. */
export function forgetSessions(host?: string): void {
  for (const { name } of listFolder(sessionsFolder())) {
    const path = join(sessionsFolder(), name);
    const usedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if ((host && name.startsWith(`${host}-`)) || Date.now() - usedAt > KEPT_MS) forgetSession(path);
  }
}

/** Keeps the session's snapshots, which spare the next one most of its work. */
export function forgetRequest(folder: string): void {
  rmSync(join(folder, 'request.json'), { force: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}
