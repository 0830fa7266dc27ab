import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { CallToolResult, ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js';
import { parseChoice } from '../core/choice';
import { parseSince } from '../core/since';
import type { KnownKind } from '../jobs/kinds';
import { KIND_NAMES } from '../jobs/kinds';
import { toListing } from '../jobs/listing';
import { type OpenedRun, openRun } from '../jobs/open';
import { describeProgress } from '../jobs/progress';
import type { RunFilter } from '../jobs/search';
import { findRuns } from '../jobs/search';
import { submit } from '../jobs/submit';
import { resolveDirectory } from '../kinds/shared/preparation';
import { resolveId } from '../runs/header';
import { stopRun, waitForRun } from '../runs/manage';
import type { Client } from './client';
import { listingReply, pageReply, resultReply, runReply } from './replies';

async function openToShow(id: string): Promise<OpenedRun> {
  const opened = await openRun(id);
  await opened.kind.noteShown?.(opened.run, opened.run.job.cwd);
  return opened;
}

export type Extra = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** Hosts restart their own time limit on progress, so it is repeated while nothing changes. */
const HEARTBEAT_MS = 5000;
const MAX_LISTED = 50;
export const DEFAULT_WAIT_SECONDS = 45;
const MAX_WAIT_SECONDS = 3600;
/** A host that gives up on the call which started a run never learns its id, and users shorten their hosts' limits. */
const FIRST_WAIT_SECONDS = 50;

/** A host that cancels the request or goes away ends the waiting, never the run. */
export async function wait(
  given: string,
  waitSeconds: number | undefined,
  client: Client,
  extra: Extra,
): Promise<CallToolResult> {
  const id = resolveId(given);
  const progressToken = extra._meta?.progressToken;
  let progress = 0;
  let message = 'Starting.';
  const notify = (): void => {
    if (progressToken === undefined) return;
    extra
      .sendNotification({ method: 'notifications/progress', params: { progressToken, progress: ++progress, message } })
      .catch(() => {});
  };
  const heartbeat = setInterval(notify, HEARTBEAT_MS);
  try {
    await waitForRun(id, {
      timeoutMs: Math.min(waitSeconds ?? DEFAULT_WAIT_SECONDS, client.host?.maxWaitSeconds ?? MAX_WAIT_SECONDS) * 1000,
      signal: extra.signal,
      onProgress(current) {
        message = describeProgress(current);
        notify();
      },
    });
    return runReply(await openToShow(id), client);
  } finally {
    clearInterval(heartbeat);
  }
}

export async function start(
  kind: KnownKind,
  options: object,
  waitSeconds: number | undefined,
  client: Client,
  extra: Extra,
): Promise<CallToolResult> {
  const result = await submit(
    kind,
    { ...options, detach: true, sandbox: client.sandbox, signal: extra.signal },
    { isToolCall: true },
  );
  if (result.id === null) return resultReply(kind, result, null, client);
  return wait(
    result.id,
    client.host && waitSeconds ? Math.min(waitSeconds, FIRST_WAIT_SECONDS) : waitSeconds,
    client,
    extra,
  );
}

export const show = async (given: string, offset: number, client: Client): Promise<CallToolResult> =>
  pageReply(await openToShow(resolveId(given)), Math.floor(offset), client);

export async function stop(given: string, client: Client): Promise<CallToolResult> {
  const id = resolveId(given);
  await stopRun(id);
  return { ...runReply(await openToShow(id), client), isError: false };
}

export async function list(
  { cwd, search, since, kind }: Partial<Record<keyof RunFilter, string>>,
  limit: number | undefined,
  client: Client,
): Promise<CallToolResult> {
  const warnings: string[] = [];
  const directory = cwd ? resolveDirectory(cwd) : undefined;
  const filter = {
    search,
    since: since === undefined ? undefined : parseSince('since', since),
    cwd: directory,
    kind: kind && parseChoice('kind', kind, KIND_NAMES),
  };
  const all = findRuns(filter, (message) => warnings.push(message));
  const listing = {
    runs: await toListing(all.slice(0, Math.min(limit ?? MAX_LISTED, MAX_LISTED))),
    total: all.length,
    warnings: warnings.slice(0, MAX_LISTED),
  };
  return listingReply(listing, client);
}
