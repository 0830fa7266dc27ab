import type { CallToolResult, ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import type { JsonObject } from '../core/json';
import { asNumber, asString } from '../core/json';
import type { Option, OptionTable, OptionType } from '../core/options';
import type { KnownKind } from '../jobs/kinds';
import { KINDS } from '../jobs/kinds';
import type { Client } from './client';
import { dismiss, type FindingsRequest, showFindings } from './findings';
import { DEFAULT_WAIT_SECONDS, type Extra, list, show, start, stop, wait } from './handlers';

export interface Tool {
  name: string;
  description: string;
  annotations: ToolAnnotations;
  options: OptionTable;
  /** Its structured content is a run's result. */
  returnsResult: boolean;
  call(values: JsonObject, extra: Extra): CallToolResult | Promise<CallToolResult>;
}

const argument = (type: OptionType, tool: string, toolRequires = false): Option => ({
  type,
  help: tool,
  tool,
  toolRequires,
});
const id = argument('text', "A run's id", true);
const waitSeconds = argument(
  'number',
  `How long to wait before returning status "running" and an id for the wait tool. Default ${DEFAULT_WAIT_SECONDS}`,
);

const repository = argument('text', "A directory of the repository. Default: the server's");

const findingsRequest = ({ findings, cwd, reason }: JsonObject): FindingsRequest => ({
  words: [findings ?? []].flat().map(String),
  cwd: asString(cwd),
  reason: asString(reason),
});

const LOCAL: ToolAnnotations = {
  readOnlyHint: true,
  destructiveHint: false,
  idempotentHint: true,
  openWorldHint: false,
};

function jobTool(kind: KnownKind, client: Client): Tool | [] {
  if (kind.toolDescription === undefined) return [];
  const mayWrite = client.allowWrite && ('access' in kind.options || kind.access !== undefined);
  return {
    name: kind.name,
    description: kind.toolDescription,
    annotations: { readOnlyHint: !mayWrite, destructiveHint: mayWrite, idempotentHint: false, openWorldHint: true },
    options: { ...kind.options, waitSeconds },
    returnsResult: true,
    call: ({ waitSeconds: seconds, ...options }, extra) => start(kind, options, asNumber(seconds), client, extra),
  };
}

export const toolsFor = (client: Client): Tool[] => [
  ...KINDS.filter(({ access }) => client.allowWrite || !access).flatMap((kind) => jobTool(kind, client)),
  {
    name: 'wait',
    description: 'Wait for a run that is still going, or fetch the result of one that has ended.',
    annotations: LOCAL,
    options: { id, waitSeconds },
    returnsResult: true,
    call: (values, extra) => wait(String(values.id), asNumber(values.waitSeconds), client, extra),
  },
  {
    name: 'stop',
    description: 'End a run. What it has finished is kept.',
    annotations: { ...LOCAL, readOnlyHint: false },
    options: { id },
    returnsResult: true,
    call: (values) => stop(String(values.id), client),
  },
  {
    name: 'runs',
    description: 'List the newest saved runs.',
    annotations: LOCAL,
    options: {
      cwd: argument('text', 'List only the runs in this directory'),
      search: argument('text', 'Only runs with all these words in a question or an answer'),
      since: argument('text', 'An age such as 7d, or a date'),
      kind: argument('text', 'Only runs of this tool'),
      limit: argument('count', 'Only the newest so many'),
    },
    returnsResult: false,
    call: (values) =>
      list(
        {
          cwd: asString(values.cwd),
          search: asString(values.search),
          since: asString(values.since),
          kind: asString(values.kind),
        },
        asNumber(values.limit),
        client,
      ),
  },
  {
    name: 'show',
    description: 'Read all of a run, a page at a time, after a reply was shortened. It calls no model.',
    annotations: LOCAL,
    options: { id, offset: argument('number', 'Where to start, as the last reply said. Default 0') },
    returnsResult: false,
    call: (values) => show(String(values.id), asNumber(values.offset) ?? 0, client),
  },
  {
    name: 'findings',
    description: "List the findings of the repository's current review, or read some in full. It calls no model.",
    annotations: LOCAL,
    options: { findings: argument('list', 'Numbers or ids to read in full'), cwd: repository },
    returnsResult: false,
    call: (values) => showFindings(findingsRequest(values), client),
  },
  {
    name: 'dismiss',
    description: 'Keep findings that are no fault out of later reviews, gates and fixes. Tell the user which, and why.',
    annotations: { ...LOCAL, readOnlyHint: false },
    options: {
      findings: argument('list', 'Numbers in the current review, or ids', true),
      reason: argument('text', 'Why they are no fault'),
      cwd: repository,
    },
    returnsResult: false,
    call: (values) => dismiss(findingsRequest(values), client),
  },
];
