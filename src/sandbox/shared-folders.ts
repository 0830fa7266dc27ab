// A read-only mount does not stop a connection to a socket. Most lie in the temporary and runtime folders, beside other
// calls' files, so those folders start empty.
import { existsSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, sep } from 'node:path';
import { isInside, realPathIfThere } from '../files/folders';
import { readIfThere } from '../process/namespaces';
import type { Launch } from '../process/spawn';
import type { Mounts } from './mounts';

const existing = (paths: (string | undefined)[]): string[] =>
  paths.flatMap((path) => (path && realPathIfThere(path)) || []);

export const temporaryFolders = (): string[] => existing(['/tmp', '/var/tmp', tmpdir()]);

export const pathsNamedBy = ({ file, args, env }: Launch): string[] =>
  [file, ...args, ...Object.values(env).flatMap((value) => value?.split(':') ?? [])].filter(
    (word) => word.startsWith('/') && word.length < 4096,
  );

/** The entry of a temporary folder that a path lies in. A program there may need what lies beside it. */
export function temporaryEntry(path: string, temporary: string[]): string | undefined {
  const real = realPathIfThere(path);
  const folder = real && temporary.findLast((each) => isInside(each, real));
  return folder && join(folder, relative(folder, real).split(sep)[0] ?? '');
}

/** Every socket file that is in use now, wherever it lies. */
function liveSockets({ SSH_AUTH_SOCK, DOCKER_HOST }: NodeJS.ProcessEnv): string[] {
  const listed = readIfThere('/proc/net/unix').match(/(?<=^(?:\S+ +){7})\/.*/gm) ?? [];
  const named = [SSH_AUTH_SOCK, DOCKER_HOST?.replace('unix://', '')].flatMap((path) => path ?? []);
  return [...new Set([...listed.map((path) => Buffer.from(path, 'latin1').toString()), ...named])].filter(
    (path) => !/^\/(dev|proc)\//.test(path) && existsSync(path) && statSync(path).isSocket(),
  );
}

/** `named` are the paths that the call mentions, which stay readable. */
export function coverSharedFolders(mounts: Mounts, env: NodeJS.ProcessEnv, named: string[]): void {
  const temporary = temporaryFolders();
  const runtime = existing(['/run', env.XDG_RUNTIME_DIR]);
  const wanted = existing([...named, '/etc/resolv.conf']);
  for (const path of wanted) {
    const entry = temporaryEntry(path, temporary);
    if (entry) mounts.reveal(entry);
    else if (runtime.some((each) => isInside(each, path))) mounts.reveal(path);
  }
  // NixOS and some version managers put a link on PATH there.
  for (const path of named.filter((each) => runtime.some((folder) => isInside(folder, each)))) {
    const source = realPathIfThere(path);
    if (source && source !== path) mounts.set(path, { kind: 'read', source });
  }
  for (const folder of temporary) mounts.add('private', folder);
  for (const folder of runtime) mounts.add('hidden', folder);
  for (const socket of liveSockets(env)) mounts.add('hidden', socket);
}
