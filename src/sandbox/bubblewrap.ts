// Turns a boundary into bubblewrap's arguments.
import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { foldersUp, isInside, realPathIfThere, repositoryTop } from '../files/folders';
import type { Scope } from '../process/scope';
import { isolation } from './availability';
import type { Backend, Boundary } from './boundary';
import { noteCleanUp } from './clean-up';
import { Mounts } from './mounts';
import { holdsFor, takeHold } from './placeholders';
import { coverSharedFolders, pathsNamedBy } from './shared-folders';
import { shadowStateFolder } from './state-folder';
import { mountView } from './view';

/** A socket's path may have 107 bytes, so a call's temporary folder is also shown in the private `/tmp`. */
function shortPlaceOf(temp: string, { cwd }: Boundary, scope: Scope): string {
  const top = realPathIfThere('/tmp');
  // As the working directory, it is not private.
  return top && top !== cwd ? join(top, basename(scope.scratchDir), basename(temp)) : temp;
}

export function prepareBubblewrap(boundary: Boundary, temp: string, scope: Scope): Backend {
  const { cwd, projects, view, state } = boundary;
  const mounts = new Mounts(scope.write('sandbox/empty', ''));
  for (const project of projects) mounts.add('read', repositoryTop(project) ?? project);
  if (view) mountView(view, mounts, scope);
  const holds = holdsFor(boundary.protected, scope);
  noteCleanUp(scope, { signIn: [], holds });
  holds.forEach(takeHold);
  for (const path of boundary.protected) mounts.add('read', path);
  for (const [index, { path, text }] of boundary.hidden.entries())
    mounts.hideSecret(path, text === null ? undefined : scope.write(`sandbox/stand-in-${index}`, text));
  if (view) mounts.hideAlike(view.copy, view.checkout);
  // A mount point cannot be renamed.
  for (const folder of new Set(boundary.unmovable.flatMap((path) => foldersUp(dirname(path)).reverse())))
    if (isInside(cwd, folder) && !mounts.restricts(cwd, folder)) mounts.add('write', folder);
  for (const path of boundary.blanked) mounts.add(statSync(path).isDirectory() ? 'private' : 'hidden', path);
  for (const path of boundary.writable) mounts.add('write', path);
  for (const path of boundary.frozen) mounts.add('read', path);
  const signIn = state ? shadowStateFolder(state, mounts, scope) : [];
  noteCleanUp(scope, { signIn, holds });
  return {
    signIn,
    // A folder that is rebuilt around a hidden file is a file system of its own, where git would stop looking.
    env: { GIT_DISCOVERY_ACROSS_FILESYSTEM: '1' },
    argumentsFor(launch, outerEnv) {
      const named = pathsNamedBy(launch);
      // A virtual environment's Python is a link to one that lies elsewhere.
      const interpreters = view ? [...named, join(view.checkout, '.venv/bin')].map((path) => join(path, 'python')) : [];
      coverSharedFolders(mounts, outerEnv, [...named, ...interpreters, ...projects]);
      mounts.add(boundary.writesCwd ? 'write' : 'read', cwd);
      mounts.add('write', temp);
      // An agent that was given this folder by name may have guards that allow no other.
      const shortTemp = outerEnv.TMPDIR === temp ? temp : shortPlaceOf(temp, boundary, scope);
      if (shortTemp !== temp) mounts.set(shortTemp, { kind: 'write', source: temp });
      const { args, fragile } = mounts.lay();
      return {
        args: [
          ...isolation(),
          // Abstract sockets belong to the network too.
          ...(boundary.offline ? ['--unshare-net'] : []),
          ...args,
          '--setenv',
          'TMPDIR',
          shortTemp,
          '--chdir',
          launch.cwd,
          '--',
          launch.file,
          ...launch.args,
        ],
        cwd: view ? '/' : launch.cwd,
        fragile,
      };
    },
  };
}
