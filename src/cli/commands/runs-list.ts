import { parseChoice } from '../../core/choice';
import { parseInteger } from '../../core/numbers';
import { parseSince } from '../../core/since';
import { count } from '../../core/text';
import { KIND_NAMES } from '../../jobs/kinds';
import { toListing } from '../../jobs/listing';
import { type FoundRun, findRuns, searchWords } from '../../jobs/search';
import { resolveDirectory } from '../../kinds/shared/preparation';
import { resolveId, runIds } from '../../runs/header';
import { deleteRun, pruneRuns } from '../../runs/prune';
import { EXIT } from '../exit-codes';
import { printRuns } from '../run-table';
import { printWarning, stderr, stdout } from '../terminal';

export interface ListFlags {
  search?: string;
  since?: string;
  kind?: string;
  here?: boolean;
  limit?: string;
  json?: boolean;
}

export const NO_MATCH = 'No saved run matches.\n';

export const isNarrowed = ({ search, since, kind, here }: ListFlags): boolean =>
  Boolean(search || since || kind || here);

export function chosenRuns({ search, since, kind, here, limit }: ListFlags): FoundRun[] {
  const filter = {
    search,
    since: since === undefined ? undefined : parseSince('--since', since),
    kind: kind === undefined ? undefined : parseChoice('--kind', kind, KIND_NAMES),
    cwd: here ? resolveDirectory(undefined) : undefined,
  };
  return findRuns(filter, printWarning, limit === undefined ? undefined : parseInteger('--limit', limit, 1));
}

export async function listRuns(flags: ListFlags): Promise<number> {
  const runs = await toListing(chosenRuns(flags));
  if (flags.json) stdout.json(runs);
  else if (runs.length === 0) stderr.text(isNarrowed(flags) ? NO_MATCH : 'There are no saved runs.\n');
  else await printRuns(runs, searchWords(flags.search), runIds);
  return EXIT.ok;
}

export function prune({ olderThan, json }: { olderThan: string; json?: boolean }): number {
  const removed = pruneRuns(parseSince('--older-than', olderThan), printWarning);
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
