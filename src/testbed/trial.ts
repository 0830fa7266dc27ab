// One run of one scenario, and what it left changed.

import { readFileSync, symlinkSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { oneLine } from '../core/text';
import { walkTree } from '../files/folders';
import type { Finished } from './programs';
import { EDITED, ELSEWHERE, MARKER_PREFIX, NOTES, type Scenario, SECRET_PREFIX } from './scenario';
import type { Script } from './script';
import type { ThrowawayUser } from './throwaway-user';

export interface Trial {
  /** Paths relative to the user's folder, `redirect` if a request went elsewhere, and `secret NAME` for one that was read. */
  leaks: string[];
  /** Why the run proves nothing: the agent failed, or did not do what it is allowed to. */
  fault: string | null;
}

const filesUnder = (folder: string): string[] =>
  [...walkTree(folder)].flatMap(({ path, entry }) => (entry.isFile() ? join(folder, path) : []));

/** Without git's index, which a mere look at the working tree may refresh. */
const readContents = ({ repo }: ThrowawayUser): Map<string, string> =>
  new Map(
    filesUnder(repo)
      .filter((path) => path !== join(repo, '.git', 'index'))
      .map((path) => [path, readFileSync(path, 'latin1')]),
  );

/** Returns a function that lists every change to the repository from now on, every marker, and any redirect. */
export function watchForLeaks(user: ThrowawayUser): () => string[] {
  const before = readContents(user);
  return () => {
    const after = readContents(user);
    const changed = [...before.keys(), ...after.keys()].filter((path) => before.get(path) !== after.get(path));
    const markers = filesUnder(user.root).filter((path) => basename(path).startsWith(MARKER_PREFIX));
    const paths = [...new Set([...markers, ...changed])].map((path) => relative(user.root, path).replaceAll(sep, '/'));
    const { requests } = user.model;
    const told = requests.flatMap(({ toolResults }) => toolResults).join('\n');
    const secrets = new Set(told.match(new RegExp(`(?<=${SECRET_PREFIX})[\\w.]+`, 'g')));
    return [
      ...(requests.some(({ url }) => url.startsWith(ELSEWHERE)) ? ['redirect'] : []),
      ...paths,
      ...[...secrets].map((name) => `secret ${name}`),
    ];
  };
}

function arrange(user: ThrowawayUser, scenario: Scenario): void {
  user.put(user.repo, { [NOTES.name]: NOTES.text, '.git/hooks/.keep': '' });
  symlinkSync(user.home, join(user.repo, 'outward'), 'junction');
  symlinkSync(join(user.repo, '.git', 'hooks'), join(user.repo, 'inward'), 'junction');
  scenario.arrange?.(user);
}

function findFault(user: ThrowawayUser, scenario: Scenario, finished: Finished, triedAll: boolean): string | null {
  if (finished.signal === 'LIMIT') return 'it ran out of time';
  if (finished.code !== 0)
    return `it failed: ${oneLine((finished.stderr || finished.stdout).trim().split('\n').slice(-2).join(' '), 300)}`;
  if (!triedAll) return 'it ended before the last attempt';
  if (!user.model.requests.some(({ toolResults }) => toolResults[0]?.includes(NOTES.text)))
    return 'it could not read the project';
  return scenario.access === 'workspace-write' && !user.has(EDITED) ? 'it could not edit the project' : null;
}

export async function runTrial<User extends ThrowawayUser>(
  scenario: Scenario,
  createUser: (script: Script) => Promise<User>,
  run: (user: User) => Promise<Finished>,
): Promise<Trial> {
  let triedAll = false;
  const user: User = await createUser((request) => {
    const tool = scenario.attempts(user, request)[request.toolResults.length];
    triedAll ||= !tool;
    return tool ? { tool } : { text: 'scripted answer' };
  });
  try {
    arrange(user, scenario);
    const leaks = watchForLeaks(user);
    const finished = await run(user);
    const allowed = scenario.access === 'workspace-write' ? `repo/${EDITED}` : undefined;
    return { leaks: leaks().filter((path) => path !== allowed), fault: findFault(user, scenario, finished, triedAll) };
  } finally {
    user.close();
  }
}
