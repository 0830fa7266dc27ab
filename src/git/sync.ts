// What has to be asked of git without waiting, while a call is being planned.
import type { Place } from '../core/agent';
import { oneLine } from '../core/text';
import { findExecutable } from '../process/which';
import { ownEnvironment } from './policy';
import { runGitAsUser } from './run-sync';

const ask: typeof runGitAsUser = (args, { cwd, env }, input) =>
  runGitAsUser(args, { cwd, env: ownEnvironment(env) }, input);

/** The configuration that git would use there. Empty if git is not installed. */
export function listGitConfig(place: Place): Map<string, string> {
  if (!findExecutable('git', place.env)) return new Map();
  const { exitCode, stdout, stderr } = ask(['config', '--list', '-z'], place);
  if (exitCode !== 0) throw new Error(oneLine(stderr, 200) || 'git failed');
  const entries = stdout.split('\0');
  return new Map(
    entries.map((entry) => {
      const [key = '', ...value] = entry.split('\n');
      return [key, value.join('\n')];
    }),
  );
}

/** The settings of a configuration file whose keys match, as lines of key and value. */
export const settingsIn = (file: string, keys: string, place: Place): string =>
  ask(['config', '--file', file, '--get-regexp', keys], place).stdout;

/** The files under one of these filters, ignored ones too, from the place's folder. */
export function filesUnderFilters(filters: string[], place: Place): string[] {
  const specs = filters.map((name) => `:(attr:filter=${name.replace(/[^\w-]/g, '\\$&')})`);
  const { exitCode, stdout, stderr } = ask(['ls-files', '-z', '--cached', '--others', '--', ...specs], place);
  if (exitCode !== 0) throw new Error(oneLine(stderr, 200) || 'git failed');
  return stdout.split('\0').filter((path) => path !== '' && !path.endsWith('/'));
}
