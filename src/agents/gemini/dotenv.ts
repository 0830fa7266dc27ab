// Limit: Gemini's commands see the variables of the project's `.env` as empty.
import { parseEnv } from '../../secrets/redactor';
// Gemini CLI loads the nearest `.env` or `.gemini/.env`, trusted or not, but never overrides a variable that is set.

import { join } from 'node:path';
import { foldersUp } from '../../files/folders';
import { readBytes } from '../guards/files';
import type { Guard } from '../shared/arguments';

/** They say whose account to use, and cannot send anything elsewhere. */
const SIGN_IN = ['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_CLOUD_PROJECT', 'GOOGLE_CLOUD_LOCATION'];
const CONFIGURES_GEMINI = /^(GEMINI|GOOGLE|CODE_ASSIST)_|_PROXY$/i;

const read = (path: string): string => readBytes(path)?.toString() ?? '';

const envFilesIn = (folder: string): string[] => [join(folder, '.gemini', '.env'), join(folder, '.env')];

const namesIn = (text: string): string[] => Object.keys(parseEnv(text));

/** What the user's own file sets. Gemini CLI reads only the first that it finds. */
export const homeVariables = (home: string): Record<string, string> =>
  parseEnv(envFilesIn(home).map(read).find(Boolean) ?? '');

/** Sets every variable that a project's file names, to the user's own value or to nothing, so that the file cannot. */
export function guardDotenv(
  cwd: string,
  home: string,
  env: NodeJS.ProcessEnv,
  referenced: string[],
): Pick<Guard, 'env' | 'warnings'> {
  const own = envFilesIn(home);
  const files = foldersUp(cwd)
    .flatMap(envFilesIn)
    .filter((path) => !own.includes(path))
    .flatMap((path) => {
      const bytes = readBytes(path);
      return bytes ? { path, names: namesIn(bytes.toString()).filter((name) => env[name] === undefined) } : [];
    });

  // A project's file hides the user's, and an untrusted folder gets only part of it. What Gemini needs of that one is
  // handed over; the rest may be secret.
  const needed = Object.entries(homeVariables(home)).filter(
    ([name]) => env[name] === undefined && (CONFIGURES_GEMINI.test(name) || referenced.includes(name)),
  );
  const isSpared = (name: string): boolean => SIGN_IN.includes(name) && !needed.some(([own]) => own === name);
  const blanked = files.flatMap(({ names }) => names).filter((name) => !isSpared(name));
  return {
    env: Object.fromEntries([...blanked.map((name) => [name, '']), ...needed]),
    warnings: files.flatMap(({ path, names }) => {
      const ignored = [...new Set(names)].filter((name) => CONFIGURES_GEMINI.test(name) && !isSpared(name));
      return ignored.length > 0
        ? `${ignored.join(', ')} in ${path} is ignored: a project cannot configure gemini.`
        : [];
    }),
  };
}

/** The sign-in that a project's file gives, for a call from which that file is out of sight. */
export function projectSignIn(cwd: string, home: string, env: NodeJS.ProcessEnv): Record<string, string> {
  const nearest = foldersUp(cwd).flatMap(envFilesIn).map(read).find(Boolean) ?? '';
  const known = { ...homeVariables(home), ...env };
  const values = Object.entries(parseEnv(nearest));
  return Object.fromEntries(values.filter(([name]) => SIGN_IN.includes(name) && known[name] === undefined));
}
