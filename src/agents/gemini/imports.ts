// Gemini CLI puts whatever an instruction file imports with `@path` into its prompt, and nothing turns that off.
import { statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { foldersUp, realPathIfThere } from '../../files/folders';
import { readBytes } from '../guards/files';
import { type Hidden, isHidden } from '../guards/screen';

/** It follows no import inside backticks. */
const IMPORT_OR_CODE = /(?<!`)(`+)(?!`)[\s\S]*?\1|(?<!\S)@([./a-z]\S*)/gi;

/** Says which of the instruction files that apply in these folders would bring a secret in, if one would. */
export function secretImport(hidden: Hidden, folders: string[], fileNames: string[]): string | undefined {
  const seen = new Set<string>();
  const pending = folders
    .flatMap(foldersUp)
    .flatMap((folder) => fileNames.map((name) => ({ path: join(folder, name), by: 'its instructions' })));
  for (const { path, by } of pending) {
    const real = realPathIfThere(path);
    if (real === undefined || seen.has(path) || !statSync(real).isFile()) continue;
    seen.add(path);
    if (isHidden(hidden, path)) return `${by} would bring in the secret file ${path}`;
    for (const [, , name] of (readBytes(path)?.toString() ?? '').matchAll(IMPORT_OR_CODE))
      if (name) pending.push({ path: resolve(dirname(path), name), by: path });
  }
  return undefined;
}
