import { parseChoice } from '../../core/choice';
import { formatAge } from '../../core/format';
import { parseDuration, parseInteger } from '../../core/numbers';
import { parseSince } from '../../core/since';
import { count } from '../../core/text';
import { KIND_NAMES } from '../../jobs/kinds';
import { findRuns } from '../../jobs/search';
import { resolveDirectory } from '../../kinds/shared/preparation';
import { resolveId, toSummary } from '../../runs/header';
import { deleteRun, pruneRuns } from '../../runs/prune';
import type { RunHeader } from '../../runs/run';
import { EXIT } from '../exit-codes';
import { printTable } from '../table';
import { printWarning, stderr, stdout } from '../terminal';

export interface ListFlags {
  search?: string;
  since?: string;
  kind?: string;
  here?: boolean;
  limit?: string;
  json?: boolean;
}

export function chosenRuns({ search, since, kind, here, limit }: ListFlags): RunHeader[] {
  const filter = {
    search,
    since: since === undefined ? undefined : parseSince('--since', since),
    kind: kind === undefined ? undefined : parseChoice('--kind', kind, KIND_NAMES),
    cwd: here ? resolveDirectory(undefined) : undefined,
  };
  return findRuns(filter, printWarning, limit === undefined ? undefined : parseInteger('--limit', limit, 1));
}

export async function listRuns(flags: ListFlags): Promise<number> {
  const { json, search, kind, here } = flags;
  const runs = chosenRuns(flags);
  const now = Date.now();
  if (json) stdout.json(runs.map(toSummary));
  else if (runs.length === 0)
    stderr.text(search || kind || here ? 'No saved run matches.\n' : 'There are no saved runs.\n');
  else
    await printTable(
      ['ID', 'KIND', 'STATUS', 'STARTED', 'TITLE'],
      runs.map((run) => [run.id, run.kind, run.status, formatAge(run.startedAt, now), run.title]),
    );
  return EXIT.ok;
}

export function prune({ olderThan, json }: { olderThan: string; json?: boolean }): number {
  const age = parseDuration('--older-than', olderThan);
  if (age > 0 && /\d$/.test(olderThan.trim()))
    printWarning(`--older-than ${olderThan} means ${olderThan} seconds. For days, write ${olderThan.trim()}d.`);
  const removed = pruneRuns(age, printWarning);
  if (json) stdout.json({ version: 1, removed });
  else stdout.write(`Removed ${count(removed.length, 'run')}.\n`);
  return EXIT.ok;
}

export function remove(given: string[], { json }: { json?: boolean }): number {
  const removed = [...new Set(given.map((id) => resolveId(id)))];
  for (const id of removed) deleteRun(id);
  if (json) stdout.json({ version: 1, removed });
  else stdout.write(`Deleted ${removed.join(', ')}.\n`);
  return EXIT.ok;
}
