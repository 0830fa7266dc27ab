import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { listFindings, namedFindings } from '../kinds/review/current/naming';
import { placeOf } from '../kinds/review/current/subject';
import { dismissFindings } from '../kinds/review/dismissals/triage';
import type { NumberedFinding } from '../kinds/review/findings/numbers';
import { resolveDirectory } from '../kinds/shared/preparation';
import { redactorFor } from '../secrets/redactor';
import type { Client } from './client';
import { listingReply } from './replies';

export interface FindingsRequest {
  words: string[];
  cwd: string | undefined;
  reason?: string;
}

function inBrief({ number, id, severity, title, file, line, seats, verdict, dismissed }: NumberedFinding): object {
  return { number, id, severity, title, file, line, seats, verdict, dismissed };
}

/** The list is brief, since each word of it costs the host tokens. */
export async function showFindings({ words, cwd }: FindingsRequest, client: Client): Promise<CallToolResult> {
  const warnings: string[] = [];
  const context = { warn: (message: string) => warnings.push(message) };
  const place = await placeOf(resolveDirectory(cwd));
  const named = words.length > 0 ? await namedFindings(place, words, context) : [];
  const { run, findings: all } = named[0] ?? (await listFindings(place, context));
  const findings = words.length > 0 ? named.flatMap((each) => each.findings) : all.map(inBrief);
  const listing = { run: run.id, status: run.state.status, findings, total: run.state.findings?.length, warnings };
  return listingReply(redactorFor(run.job).contents(listing), client);
}

export async function dismiss(request: FindingsRequest, client: Client): Promise<CallToolResult> {
  const warnings: string[] = [];
  const dismissals = await dismissFindings(
    { ...request, cwd: resolveDirectory(request.cwd) },
    { warn: (message) => warnings.push(message) },
  );
  const dismissed = dismissals.map(({ id, reason, accounts }) => ({ id, title: accounts[0]?.title, reason }));
  return listingReply({ dismissed, warnings }, client);
}
