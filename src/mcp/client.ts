import { VENDORS } from '../agents';
import type { Host } from '../agents/manifest';

export interface ServerOptions {
  allowWrite: boolean;
  /** Every job runs inside the sandbox. */
  sandbox?: boolean;
  /** For any client. Without it only the known hosts get a limit. */
  maxReply?: number;
}

/** Whom the server is talking to. */
export interface Client extends ServerOptions {
  /** Undefined for a client that is none of the vendors. */
  host: Host | undefined;
}

/** Claude Code turns a much longer reply into an error. */
const HOST_REPLY_LIMIT = 40_000;

export function identifyClient(name: string | undefined, options: ServerOptions): Client {
  const host = VENDORS.flatMap(({ vendor }) => vendor.asHost ?? []).find(({ clientName }) =>
    clientName.test(name ?? ''),
  );
  return { ...options, host, maxReply: options.maxReply ?? (host && HOST_REPLY_LIMIT) };
}
