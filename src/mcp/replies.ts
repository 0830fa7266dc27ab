import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { Failure } from '../core/errors';
import type { JsonObject } from '../core/json';
import { paragraphs } from '../core/text';
import type { KnownKind } from '../jobs/kinds';
import type { OpenedRun } from '../jobs/open';
import { describeProgress } from '../jobs/progress';
import type { RunResult } from '../jobs/result';
import { runResult } from '../jobs/result';
import { redactorFor } from '../secrets/redactor';
import type { Client } from './client';
import { cutFields, cutText, largestFitting, replyLength } from './fit';
import { environmentHint, inToolTerms, withArgumentNames } from './hints';

const describe = ({ code, message, hint }: Failure): string => `Error (${code}): ${message}\n${hint}`;
const asContent = (text: string): CallToolResult['content'] => [{ type: 'text', text }];

export const failureReply = (failure: Failure, { maxReply = Infinity }: Client): CallToolResult => ({
  isError: true,
  content: asContent(cutText(describe(failure), maxReply / 8)),
});

function inHostTerms(result: RunResult, { options }: KnownKind, { host }: Client): RunResult {
  const error = result.error && inToolTerms(result.error, options);
  const advice = environmentHint(result, host);
  return {
    ...result,
    error: error && advice ? { ...error, hint: `${advice} Otherwise: ${error.hint}` } : error,
    warnings: [
      ...result.warnings.map((warning) => withArgumentNames(warning, options)),
      ...(advice && !error ? [advice] : []),
    ],
    calls: result.calls.map((call) => ({ ...call, error: call.error && inToolTerms(call.error, options) })),
  };
}

/** Some hosts show their model only the text, and some only the structured content, so each says everything. */
export function resultReply(kind: KnownKind, given: RunResult, body: string | null, client: Client): CallToolResult {
  const result = inHostTerms(given, kind, client);
  const { id, status, error, warnings } = result;
  const isError = status !== 'ok' && status !== 'partial' && status !== 'running';
  const notes = paragraphs(...warnings.map((warning) => `Warning: ${warning}`), error && describe(error));
  const reply = (fields: object, texts: (string | null)[], next: string | undefined): CallToolResult => ({
    isError,
    content: asContent(paragraphs(...texts, next, id && `Run ${id}: ${status}`)),
    structuredContent: { ...fields, ...(next && { next }) },
  });

  const waiting = status === 'running' ? 'Call the wait tool with this id; do not start it again.' : undefined;
  const whole = reply(result, [body, notes], waiting);
  const { maxReply } = client;
  if (maxReply === undefined || replyLength(whole) < maxReply) return whole;

  const withTurns = (length: number): RunResult => ({
    ...result,
    calls: result.calls.map((call) => ({ ...call, text: cutText(call.text, length) })),
  });
  const more = (what: string): string => waiting ?? `${what} The show tool, with this id, pages through all of it.`;
  const wholeAnswer = largestFitting(maxReply, (length) =>
    reply(withTurns(length), [body, notes], more("The answer is whole, but the turns' texts were shortened.")),
  );
  if (replyLength(wholeAnswer) < maxReply) return wholeAnswer;
  return largestFitting(maxReply, (length) =>
    reply(
      cutFields(withTurns(0), length),
      [body && cutText(body, length), cutText(notes, length)],
      more('This reply was cut to fit, and is not the whole result.'),
    ),
  );
}

function bodyOf({ kind, run }: OpenedRun): string | null {
  if (run.state.status === 'running') return describeProgress(run);
  return kind.documentType === 'report' ? kind.document(run) : run.state.answer;
}

/** The host's model reads it, and a password may have come into `.env` since the run was saved. */
const masked = <Data>({ run }: OpenedRun, data: Data): Data => redactorFor(run.job).data(data);

export const runReply = (opened: OpenedRun, client: Client): CallToolResult =>
  resultReply(opened.kind, masked(opened, runResult(opened.kind, opened.run)), masked(opened, bodyOf(opened)), client);

const PAGE_LIMIT = 40_000;

/** Everything that a reply can leave out: the answer first, then the kind's own fields, then each call. */
function wholeText({ kind, run }: OpenedRun): string {
  const { answer, calls, ...fields } = runResult(kind, run);
  return paragraphs(
    answer,
    `The other fields of the result:\n${JSON.stringify(fields)}`,
    ...calls.map(
      ({ seat, step, round, status, text }) => `Call of ${seat} (${step}, round ${round}, ${status}):\n${text}`,
    ),
  );
}

export function pageReply(opened: OpenedRun, offset: number, { maxReply = PAGE_LIMIT }: Client): CallToolResult {
  const whole = masked(opened, wholeText(opened));
  return largestFitting(maxReply, (length) => {
    const text = whole.slice(offset, offset + length).replace(/[\ud800-\udbff]$/, '');
    const nextOffset = offset + text.length < whole.length ? offset + text.length : null;
    const next = nextOffset === null ? 'That is all.' : `Call show with offset ${nextOffset} for the rest.`;
    return {
      content: asContent(paragraphs(text, next)),
      structuredContent: { id: opened.run.id, text, offset, nextOffset, total: whole.length, next },
    };
  });
}

export function listingReply(listing: JsonObject, { maxReply }: Client): CallToolResult {
  const reply = (fields: JsonObject): CallToolResult => ({
    content: asContent(JSON.stringify(fields)),
    structuredContent: fields,
  });
  if (maxReply === undefined || replyLength(reply(listing)) < maxReply) return reply(listing);
  return largestFitting(maxReply, (length) => reply(cutFields(listing, length)));
}
