// Python is where an install most often leads back to the checkout, and where a set-up writes outside the project.
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { asArray, parseJson } from '../../core/json';
import { listFolder, realPathIfThere } from '../../files/folders';
import { listFiles } from '../../git/listing';
import { capture } from '../../process/capture';
import { findExecutable } from '../../process/which';
import { isVirtualEnvironment } from './installed';

export const SCRIPTS = process.platform === 'win32' ? 'Scripts' : 'bin';
/** The files by which an editable install names its source. */
export const POINTER = /\.(pth|egg-link)$|^_+editable.*\.py$/;

const ASK_FOLDERS = `import json, site, sysconfig
print(json.dumps([*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("scripts"), site.getuserbase() + "/bin"]))`;

export function activeEnvironments({ VIRTUAL_ENV, UV_PROJECT_ENVIRONMENT, PATH = '' }: NodeJS.ProcessEnv): string[] {
  const named = [VIRTUAL_ENV, UV_PROJECT_ENVIRONMENT, ...PATH.split(delimiter).map((folder) => dirname(folder))];
  return [...new Set(named)].flatMap((path) => (path && isAbsolute(path) && isVirtualEnvironment(path) ? path : []));
}

/** The Python on PATH and the folders that it installs to. Null for a project without Python, or in a virtual environment. */
export async function sharedPython(
  root: string,
  signal: AbortSignal,
): Promise<{ file: string; folders: string[] } | null> {
  const file = findExecutable('python3') ?? findExecutable('python');
  if (!file || isVirtualEnvironment(dirname(dirname(file)))) return null;
  const files = await listFiles({ directory: root, signal });
  if (!files.some((path) => path.endsWith('.py'))) return null;
  const { stdout } = await capture(file, ['-I', '-B', '-c', ASK_FOLDERS], {
    cwd: root,
    env: process.env,
    signal,
    timeoutMs: 20_000,
  });
  return {
    file,
    folders: asArray(parseJson(stdout.toString())).flatMap((path) => realPathIfThere(String(path)) ?? []),
  };
}

/** The editable installs in these folders that name the checkout. */
export const pointersTo = (root: string, folders: string[]): string[] =>
  folders
    .flatMap((folder) => listFolder(folder).flatMap(({ name }) => (POINTER.test(name) ? join(folder, name) : [])))
    .filter((path) => existsSync(path) && readFileSync(path, 'utf8').includes(root));
