import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf, usageError } from '../core/errors';

/** A device or a pipe can only be written to, once; it cannot be replaced. */
export const isReplaceable = (path: string): boolean => !existsSync(path) || statSync(path).isFile();

function withDraft(path: string, content: string, use: (draft: string, target: string) => void): void {
  // Write through a link, as a shell would.
  const target = existsSync(path) ? realpathSync(path) : path;
  const draft = join(dirname(target), `.${basename(target).slice(0, 100)}.${process.pid}.tmp`);
  mkdirSync(dirname(target), { recursive: true });
  try {
    writeFileSync(draft, content, { mode: statSync(target, { throwIfNoEntry: false })?.mode });
    use(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Finds out before anything is paid for. It creates the folders, and leaves the file alone. */
export function checkOutput(path: string): void {
  try {
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Error('it is a directory');
    if (existsSync(path)) accessSync(path, constants.W_OK);
    if (isReplaceable(path)) withDraft(path, '', () => {});
  } catch (error) {
    throw usageError(`--output ${path} cannot be written: ${messageOf(error)}`, 'Name a file in a writable folder.');
  }
}

export function writeOutput(path: string, content: string): void {
  if (isReplaceable(path)) withDraft(path, content, renameSync);
  else writeFileSync(path, content);
}
