// What is staged can be read through the index, though it is neither on disk nor in the history.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Place } from '../core/agent';
import { oneLine } from '../core/text';
import { Scope } from '../process/scope';
import { harmlessPrograms, NO_HOOKS, ownEnvironment, type Setting } from './policy';
import { runGitAsUser } from './run-sync';
import { listGitConfig } from './sync';

/** More might not fit on a command line. */
const MAX_PATHSPECS = 200;
const RAW_CHANGE = /:(\d+) \d+ (\w+) \w+ \w+\0([^\0]+)\0/g;

type Ended = ReturnType<typeof runGitAsUser>;

/** The index, with these files and folders as the last commit has them. The place is the repository's top. */
export function indexWithoutStaged(gitFolder: string, names: string[], place: Place): Buffer {
  const own = join(gitFolder, 'index');
  const run = (args: string[], input = '', index = own, settings: Setting[] = []): Ended =>
    runGitAsUser(args, { ...place, env: { ...ownEnvironment(place.env, settings), GIT_INDEX_FILE: index } }, input);
  const outputOf = ({ exitCode, stdout, stderr }: Ended): string => {
    if (exitCode !== 0) throw new Error(oneLine(stderr, 200) || 'git failed');
    return stdout;
  };
  const pathspecs = names.length > MAX_PATHSPECS ? [] : names;
  const changesSince = (tree: string): Ended =>
    run(['--literal-pathspecs', 'diff-index', '--cached', '-z', tree, '--', ...pathspecs]);
  let changes = changesSince('HEAD');
  // There may be no commit yet.
  if (changes.exitCode !== 0) changes = changesSince(run(['hash-object', '-t', 'tree', '--stdin']).stdout.trim());
  const entries = [...outputOf(changes).matchAll(RAW_CHANGE)]
    .filter(([, , , path]) => names.some((name) => `${path}/`.startsWith(`${name}/`)))
    .map(([, mode, id, path]) => `${mode} ${id}\t${path}\0`);
  if (entries.length === 0) return readFileSync(own);
  const scope = new Scope();
  try {
    const copy = scope.write('index', readFileSync(own));
    const harmless = harmlessPrograms([...listGitConfig(place).keys()]);
    const settings: Setting[] = [NO_HOOKS, ['core.splitIndex', 'false'], ...harmless];
    outputOf(run(['update-index', '-z', '--index-info'], entries.join(''), copy, settings));
    return readFileSync(copy);
  } finally {
    scope.close();
  }
}
