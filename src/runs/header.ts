import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { errorMessage, Refusal, systemErrorCode, usageError } from '../core/errors';
import { asNumber, asObject, asString, isObject, type JsonObject, parseJson } from '../core/json';
import { RUN_STATUSES } from '../core/result';
import { normalName } from '../core/text';
import { FILES, runFolder, runsFolder } from './folder';
import { isAlive, type Owner } from './owner';
import { FORMAT, type RunHeader, type RunSummary } from './run';

export const damaged = (id: string, cause: string): Refusal =>
  usageError(
    `The run ${id} is damaged: ${cause}.`,
    `Its files are in ${runFolder(id)}; \`cli-agents runs delete ${id}\` removes them.`,
  );

export class NewerVersion extends Refusal {
  constructor(message: string) {
    super('usage', message, 'Update cli-agents.');
  }
}

export const fromNewerVersion = (id: string, sign: string): Refusal =>
  new NewerVersion(`The run ${id} is from a newer version of cli-agents: ${sign}.`);

export const stillRunning = (id: string): Refusal =>
  usageError(`The run ${id} is still running.`, `Wait for it with \`cli-agents runs wait ${id}\`.`, 'runs wait');

function parseOwner(value: unknown): Owner | null {
  const { pid, startedAt, place, worker } = asObject(value);
  if (typeof pid !== 'number' || typeof place !== 'string') return null;
  return { pid, startedAt: asNumber(startedAt) ?? null, place, worker: worker === true };
}

/** Checked by hand, since a listing reads thousands. */
function parseHeader(id: string, path: string): RunHeader {
  let data: unknown;
  try {
    data = parseJson(readFileSync(path, 'utf8'));
  } catch (error) {
    throw damaged(id, errorMessage(error));
  }
  if (!isObject(data)) throw damaged(id, `${FILES.header} is not a JSON object`);
  const { format, kind, cwd, startedAt, title } = data;
  if (typeof format === 'number' && format > FORMAT) {
    throw new NewerVersion(
      `The run ${id} has format ${format}, from a newer version of cli-agents. This one reads up to format ${FORMAT}.`,
    );
  }
  const status = RUN_STATUSES.find((known) => known === data.status);
  if (!status && typeof data.status === 'string') throw fromNewerVersion(id, 'its status is not known');
  if (
    format !== FORMAT ||
    typeof kind !== 'string' ||
    !status ||
    typeof cwd !== 'string' ||
    typeof startedAt !== 'string' ||
    typeof title !== 'string'
  ) {
    throw damaged(id, `${FILES.header} lacks a field`);
  }
  const agents = Array.isArray(data.agents) ? data.agents.filter((name) => typeof name === 'string') : undefined;
  // An earlier release that is retrying the run has left the last try's words in place.
  const outcome = status === 'running' ? undefined : asString(data.outcome);
  return { ...data, format, id, kind, status, cwd, startedAt, title, owner: parseOwner(data.owner), agents, outcome };
}

/** With the run's true status: one whose owner has died has failed. */
export function readHeader(id: string, runs = runsFolder()): RunHeader {
  const path = runs + sep + id + sep + FILES.header;
  const header = parseHeader(id, path);
  if (header.status !== 'running' || (header.owner && isAlive(header.owner, () => statSync(path).mtimeMs)))
    return header;
  // The owner may have finished, or handed over to a worker, between our two looks.
  const again = parseHeader(id, path);
  if (again.owner?.pid !== header.owner?.pid) return readHeader(id, runs);
  return { ...again, status: 'failed', owner: null };
}

export const toSummary = ({ id, kind, status, cwd, startedAt, title }: RunHeader): RunSummary => ({
  id,
  kind,
  status,
  cwd,
  startedAt,
  title,
});

export function unknownHeaderFields(header: RunHeader): JsonObject {
  const known = ['format', 'owner', 'agents', 'outcome', 'subject', ...Object.keys(toSummary(header))];
  return Object.fromEntries(Object.entries(header).filter(([field]) => !known.includes(field)));
}

export function runIds(): string[] {
  try {
    return readdirSync(runsFolder()).filter((name) => !name.startsWith('.'));
  } catch (error) {
    if (systemErrorCode(error) === 'ENOENT' || systemErrorCode(error) === 'ENOTDIR') return [];
    throw usageError(
      `The saved runs cannot be read: ${errorMessage(error)}`,
      'Check that folder, or set CLI_AGENTS_STATE_DIR.',
    );
  }
}

/** Another process may remove a run at any moment. */
export const isGone = (id: string): boolean => !existsSync(runFolder(id));

/** Newest first. A run that cannot be read is reported, and hides no other. */
export function listHeaders(onUnreadable: (message: string, id: string) => void = () => {}): RunHeader[] {
  const runs = runsFolder();
  const headers: RunHeader[] = [];
  for (const id of runIds()) {
    try {
      headers.push(readHeader(id, runs));
    } catch (error) {
      if (!isGone(id)) onUnreadable(errorMessage(error), id);
    }
  }
  return headers.sort((a, b) => (a.startedAt < b.startedAt ? 1 : a.startedAt > b.startedAt ? -1 : 0));
}

/** An id may be shortened to any unique prefix. `last` is the newest run that `fits`. */
export function resolveId(given: string, fits: (header: RunHeader) => boolean = () => true): string {
  const prefix = normalName(given);
  const newest = prefix === 'last' ? listHeaders().find(fits) : undefined;
  if (newest) return newest.id;
  const matches = prefix === '' ? [] : runIds().filter((id) => id.startsWith(prefix));
  const [only] = matches;
  if (matches.includes(prefix)) return prefix;
  if (only === undefined)
    throw usageError(`There is no run "${given}".`, '`cli-agents runs list` shows the saved runs.', 'runs list');
  if (matches.length === 1) return only;
  throw usageError(
    `"${given}" fits ${matches.length} runs, such as ${matches.slice(0, 3).join(', ')}.`,
    'Give more of the id.',
  );
}
