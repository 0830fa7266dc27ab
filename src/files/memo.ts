import { mkdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { asObject, asString, type JsonObject, parseJson } from '../core/json';
import { cacheDir } from './paths';
import { replaceFile } from './replace';

const MAX_ENTRIES = 100;
const inProgress = new Map<string, Promise<string | undefined>>();

const memoPath = (): string => join(cacheDir(), 'probes.json');

function readMemo(): JsonObject {
  try {
    return asObject(parseJson(readFileSync(memoPath(), 'utf8')));
  } catch {
    return {};
  }
}

export const recall = (key: string): string | undefined => asString(readMemo()[key]);

export function writeMemo(key: string, value: string): void {
  const entries = [...Object.entries(readMemo()), [key, value]].slice(-MAX_ENTRIES);
  try {
    mkdirSync(cacheDir(), { recursive: true, mode: 0o700 });
    replaceFile(memoPath(), JSON.stringify(Object.fromEntries(entries)));
  } catch {
    // Without a cache, the next call only has to ask again.
  }
}

/** Changes whenever the file is replaced or edited. npm gives every file one modification time, so that would not do. */
export function fileStamp(path: string): string {
  const real = realpathSync(path);
  const { ino, size, ctimeMs } = statSync(real);
  return `${real} ${ino} ${size} ${ctimeMs}`;
}

/** What `probe` found for this key, in this process or an earlier one. Undefined is not remembered. */
export async function remember(
  key: string,
  probe: () => Promise<string | undefined>,
  isUsable: (known: string) => boolean = () => true,
): Promise<string | undefined> {
  const known = recall(key);
  if (known !== undefined && isUsable(known)) return known;
  const asking = inProgress.get(key) ?? probe().finally(() => inProgress.delete(key));
  inProgress.set(key, asking);
  const value = await asking;
  if (value !== undefined) writeMemo(key, value);
  return value;
}
