// What to put out of an agent's sight, also where a project was too large for the usual search.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Setting } from '../core/job';
import { oneLine } from '../core/text';
import { homeFolder, isAtOrInside, isInside, listFolder, realPathIfThere, walkTree } from '../files/folders';
import { SecretFiles } from '../secrets/files';
import { secrecyOfName } from '../secrets/names';

const MAX_ENTRIES = { each: 20_000, all: 100_000 };
const INSTALLED = /^(\.git|node_modules|site-packages|__pycache__)$/;
/** In a home folder, where programs keep their state and sign-ins, and shells their tokens. */
export const PROGRAM_DATA = /^(\.(?!git$).*|Library|snap)$/;

export const realHome = (env: NodeJS.ProcessEnv): string => realPathIfThere(homeFolder(env)) ?? homeFolder(env);

/** Each path once, and none that lies in another. */
export function outermost(paths: string[]): string[] {
  const all = new Set(paths);
  const isCovered = (path: string): boolean =>
    dirname(path) !== path && (all.has(dirname(path)) || isCovered(dirname(path)));
  return [...all].filter((path) => !isCovered(path));
}

/** The fewest paths that cover all of a folder but `kept`. */
export function allBut(folder: string, kept: string[]): string[] {
  if (kept.includes(folder)) return [];
  if (!kept.some((path) => isInside(folder, path))) return [folder];
  return listFolder(folder).flatMap((entry) => (entry.isSymbolicLink() ? [] : allBut(join(folder, entry.name), kept)));
}

/** Without `paths` if the folder has more entries than the limit. */
function searchUpTo(limit: number, folder: string, secrets: SecretFiles): { paths?: string[]; entries: number } {
  const paths: string[] = [];
  let entries = 0;
  for (const { path, entry } of walkTree(folder, ({ entry }) => !INSTALLED.test(entry.name))) {
    if (++entries > limit) return { entries };
    const file = join(folder, path);
    if (secrecyOfName(file) !== null && secrets.has(file)) paths.push(realPathIfThere(file) ?? file);
    // A nested repository may have filters of its own.
    if (entry.name === '.git') paths.push(...new SecretFiles([], [dirname(file)]).existing().paths);
  }
  return { paths: paths.filter((path) => existsSync(path) && !secrets.isRevealed(path)), entries };
}

export interface HiddenSecrets {
  /** Real paths of files and folders. */
  paths: string[];
  warnings: string[];
}

/**
 * A large repository is searched to its end. In another folder that is too large, such as a home folder, a sub-folder
 * that is not searched is hidden whole, but for what the agent `needs` in it.
 */
export function secretsToHide(
  folders: string[],
  { hide, env }: Pick<Setting, 'hide'> & { env: NodeJS.ProcessEnv },
  needs: () => string[],
): HiddenSecrets {
  const secrets = new SecretFiles(hide, folders);
  const { paths, unsearched } = secrets.existing();
  if (unsearched.length === 0) return { paths, warnings: [] };
  const home = realHome(env);
  const kept = [...needs(), ...folders.filter((folder) => !unsearched.includes(folder))];
  const found = [...paths];
  const tooLarge: string[] = [];
  let room = MAX_ENTRIES.all;
  for (const root of unsearched) {
    const isRepository = existsSync(join(root, '.git')) && !isAtOrInside(root, home);
    for (const entry of listFolder(root)) {
      const folder = join(root, entry.name);
      if (entry.isSymbolicLink() || INSTALLED.test(entry.name) || (!isRepository && kept.includes(folder))) continue;
      if (root === home && PROGRAM_DATA.test(entry.name)) {
        found.push(...allBut(folder, kept));
        continue;
      }
      if (!entry.isDirectory()) continue;
      const isWorkedIn = isRepository || folders.some((each) => isAtOrInside(folder, each));
      const limit = isAtOrInside(folder, home) ? 0 : isWorkedIn ? Infinity : Math.min(room, MAX_ENTRIES.each);
      const search = searchUpTo(limit, folder, secrets);
      room -= search.entries;
      found.push(...(search.paths ?? allBut(folder, kept)));
      if (!search.paths) tooLarge.push(folder);
    }
  }
  const warning = `Too large to search for secrets, so hidden from the agent: ${oneLine(tooLarge.join(', '), 200)}. Work in one project, or name it with --add-dir.`;
  return { paths: [...new Set(found)], warnings: tooLarge.length > 0 ? [warning] : [] };
}
