import {
  accessSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import { errorMessage, usageError } from '../core/errors';
import { resolvePath } from './paths';
import { replaceFile, withDraft } from './replace';

const DESCRIPTOR = /^\/(dev\/(fd\/\d+|stdout|stderr)|proc\/self\/fd\/\d+)$/;

export function parseOutputPath(option: string, detached: boolean | undefined): string {
  if (option === '-') throw usageError('--output does not take "-".', 'Leave it out: the result is on stdout anyway.');
  if (/(^|[\\/])$/.test(option)) throw usageError(`--output "${option}" names no file.`, "Add the file's name.");
  const path = resolvePath(option);
  if (detached && DESCRIPTOR.test(path))
    throw usageError(`A background run cannot write to ${path}.`, 'Give --output a file.');
  return path;
}

/** A device, a pipe or an open descriptor can only be written to, once; it cannot be replaced. */
export const isReplaceable = (path: string): boolean =>
  !DESCRIPTOR.test(path) && (!existsSync(path) || statSync(path).isFile());

/** Through any link, as a shell would write, also if it leads to no file yet. */
function followLinks(path: string): string {
  // This throws for links that form a circle.
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync(path);
  if (!lstatSync(path, { throwIfNoEntry: false })) return path;
  return followLinks(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}

/** Makes the folders. A file that is there keeps its permissions. */
function prepareTarget(path: string): { target: string; mode: number } {
  const target = followLinks(path);
  mkdirSync(dirname(target), { recursive: true });
  return { target, mode: statSync(target, { throwIfNoEntry: false })?.mode ?? 0o666 };
}

/** Replacing such a file would lose what we print. */
const isPrintedTo = (file: Stats): boolean =>
  file.isFile() && [fstatSync(1), fstatSync(2)].some(({ dev, ino }) => dev === file.dev && ino === file.ino);

/** Finds out before anything is paid for. It creates the folders, and leaves the file alone. */
export function checkOutput(path: string): void {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) throw new Error('it is a directory');
    if (stats?.isSocket()) throw new Error('it is a socket');
    if (stats && isPrintedTo(stats)) throw new Error('stdout or stderr goes there too');
    if (stats || DESCRIPTOR.test(path)) accessSync(path, constants.W_OK);
    if (!isReplaceable(path)) return;
    const { target, mode } = prepareTarget(path);
    withDraft(target, '', mode, () => {});
  } catch (error) {
    throw usageError(
      `--output ${path} cannot be written: ${errorMessage(error)}`,
      'Name another file, in a writable folder.',
    );
  }
}

export async function writeOutput(path: string, content: string): Promise<void> {
  if (!isReplaceable(path)) return (await import('./output-stream')).writeToStream(path, content);
  const { target, mode } = prepareTarget(path);
  replaceFile(target, content, mode);
}
