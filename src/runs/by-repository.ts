// Which repository each run is about. It is a cache of the headers, so thousands of other runs cost one small file.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { asObject, asString, type JsonObject, parseJson } from '../core/json';
import { stateDir } from '../files/paths';
import { replaceFile } from '../files/replace';
import { runIds } from './header';

const cachePath = (): string => join(stateDir(), 'runs-by-repository.json');

/** Each repository has the ids of its runs, joined by spaces. */
function readCache(): JsonObject {
  try {
    return asObject(parseJson(readFileSync(cachePath(), 'utf8')));
  } catch {
    return {};
  }
}

/** `repositoryOf` is asked once for each run. It gives '' for a run that is about none, and throws if it cannot tell. */
export function runsByRepository(repositoryOf: (id: string) => string): Map<string, string[]> {
  const unplaced = new Set(runIds());
  const placed = new Map<string, string[]>();
  for (const [repository, ids] of Object.entries(readCache())) {
    const present = (asString(ids) ?? '').split(' ').filter((id) => unplaced.delete(id));
    if (present.length > 0) placed.set(repository, present);
  }
  if (unplaced.size === 0) return placed;
  for (const id of unplaced) {
    try {
      const repository = repositoryOf(id);
      if (!placed.has(repository)) placed.set(repository, []);
      placed.get(repository)?.push(id);
    } catch {
      // A damaged run hides no other.
    }
  }
  try {
    const entries = [...placed].map(([repository, ids]) => [repository, ids.join(' ')]);
    replaceFile(cachePath(), JSON.stringify(Object.fromEntries(entries)));
  } catch {
    // Without the cache, the headers are only read again.
  }
  return placed;
}
