// Turns a boundary into Seatbelt's rules. It has no mounts, so what Linux replaces is denied here.
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { StateFolder } from '../core/agent';
import { homeFolder, isInside, repositoryTop } from '../files/folders';
import type { Scope } from '../process/scope';
import type { Backend, Boundary } from './boundary';
import { noteCleanUp } from './clean-up';
import { holdsFor, takeHold } from './placeholders';
import { listeningPorts } from './ports';
import { type Right, type Rule, seatbeltArguments } from './seatbelt-profile';
import { makeOwnTemp, pathWithOwnMktemp, TOOL_CACHE, userTempFolder } from './seatbelt-temp';
import { pathsNamedBy, temporaryEntry, temporaryFolders } from './shared-folders';
import { makeStateFolders } from './state-folder';
import { borrowedObjects, type View } from './view';

const each = (right: Right, paths: string[]): Rule[] => paths.map((path) => [right, path]);

function stateRules({ path, lasting, frozen = [], signIn, inPlace = [] }: StateFolder): Rule[] {
  const inside = (names: string[]): string[] => names.map((name) => join(path, name));
  return [
    ['read', path],
    ...each('write', inside(lasting)),
    ...each('rewrite', inside([...signIn, ...inPlace])),
    ...each('read', inside(frozen)),
  ];
}

/** Whatever still leads to the checkout fails, and so cannot pass in the copy's name. */
const viewRules = ({ copy, checkout, layers }: View): Rule[] => [
  ['hidden', checkout],
  ...each('read', borrowedObjects(copy)),
  // Writes cannot be thrown away, so only what goes with the copy takes them.
  ...layers.map(({ path }): Rule => [isInside(dirname(copy), path) ? 'write' : 'read', path]),
];

export function prepareSeatbelt(boundary: Boundary, temp: string, scope: Scope): Backend {
  const { cwd, projects, view, state, hidden, blanked } = boundary;
  // Where letter case is ignored, a name that does not exist yet could be made in another spelling.
  const holds = holdsFor(boundary.protected, scope);
  const userTemp = userTempFolder();
  const own = makeOwnTemp(userTemp);
  noteCleanUp(scope, { signIn: [], holds, folders: own.folders });
  holds.forEach(takeHold);
  if (state) makeStateFolders(state);
  const temporary = [...new Set([realpathSync(userTemp), ...temporaryFolders()])];
  const tops = projects.map((project) => repositoryTop(project) ?? project);
  return {
    signIn: [],
    // zsh puts its here-documents in /tmp otherwise.
    env: { ...own.env, TMPPREFIX: join(temp, 'zsh') },
    argumentsFor(launch, outerEnv) {
      const named = [...pathsNamedBy(launch), ...projects].flatMap((path) => temporaryEntry(path, temporary) ?? []);
      const toolCaches = temporary.map((folder) => join(folder, TOOL_CACHE));
      const rules: Rule[] = [
        ...each('hidden', temporary),
        ...each('read', [...named, ...toolCaches, ...tops, ...boundary.protected]),
        ...(view ? viewRules(view) : []),
        ...each('hidden', view ? [join(homeFolder(outerEnv), 'Library/Keychains')] : []),
        ...each('hidden', [...hidden.map(({ path }) => path), ...blanked]),
        ...each('write', boundary.writable),
        ...each('read', boundary.frozen),
        ...(state ? stateRules(state) : []),
        [boundary.writesCwd ? 'write' : 'read', cwd],
        ...each('write', [temp, ...own.folders]),
      ];
      const policy = {
        rules,
        sockets: [temp, own.path, ...(view ? [cwd] : [])],
        keychain: !view,
        listsProcesses: Boolean(view),
        closedPorts: boundary.offline ? listeningPorts() : undefined,
      };
      // An agent that was given this folder by name may have guards that allow no other.
      const env = { TMPDIR: outerEnv.TMPDIR === temp ? temp : own.path, PATH: pathWithOwnMktemp(own, launch.env) };
      return { env, args: [...seatbeltArguments(policy), launch.file, ...launch.args], cwd: launch.cwd, fragile: [] };
    },
  };
}
