import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { redactorFor } from '../core/redactor';
import { dismissFindings } from '../kinds/review/dismissals/triage';
import { latestReview, type NumberedFinding, numberedFindings, pickFindings } from '../kinds/review/latest';
import { resolveDirectory } from '../kinds/shared/preparation';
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
  const run = await latestReview(resolveDirectory(cwd));
  const all = await numberedFindings(run, { warn: (message) => warnings.push(message) });
  const findings = words.length > 0 ? pickFindings(all, words) : all.map(inBrief);
  const listing = { run: run.id, status: run.state.status, findings, total: all.length, warnings };
  return listingReply(redactorFor(run.job).data(listing), client);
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
