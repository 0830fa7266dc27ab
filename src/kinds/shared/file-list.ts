import { existsSync, lstatSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isBinaryFileSync } from 'isbinaryfile';
import picomatch from 'picomatch';

import { usageError } from '../../core/errors';
import type { Job } from '../../core/job';
import type { Quotation } from '../../core/marks';
import type { Redactor } from '../../core/redactor';
import { count, oneLine, withCommas } from '../../core/text';
import { decodeText } from '../../files/decode-text';
import { isFolder, repositoryTop, walkTree } from '../../files/folders';
import { resolvePath } from '../../files/paths';
import { MAX_PROMPT_BYTES, MAX_TEXT_BYTES, readBytes, readTextFile } from '../../files/read';
import type { ReadContext } from '../../files/stream';
import { listFiles } from '../../git/listing';
import { SecretFiles } from '../../secrets/files';
import { fileLabel } from './material';

// What `-f` means when it names no single file.

/** Gives the name under which an agent is told of a file. */
type Namer = (path: string) => string;

const MAX_ENTRIES = 100_000;
const LINE_RANGE = /^(.+):(\d{1,9})(?:[-–](\d{1,9}))?$/;

function walk(folder: string, depth: number): string[] {
  const files: string[] = [];
  let entries = 0;
  for (const { path, entry } of walkTree(folder, (each) => each.entry.name !== '.git' && each.depth <= depth)) {
    if (!entry.isDirectory()) files.push(path);
    if (++entries > MAX_ENTRIES)
      throw usageError(`The folder ${folder} has over ${withCommas(MAX_ENTRIES)} entries.`, 'Name a smaller one.');
  }
  return files;
}

/** Relative to the folder. Inside a repository, git decides what belongs. */
async function filesIn(folder: string, { signal }: ReadContext, depth = Infinity): Promise<string[]> {
  if (!repositoryTop(realpathSync.native(folder))) return walk(folder, depth).sort();
  return (await listFiles({ directory: folder, signal })).sort();
}

/** As a shell would expand it, less what git ignores. Undefined if it is neither a folder nor a glob. */
async function expand(given: string, context: ReadContext): Promise<string[] | undefined> {
  if (isFolder(resolvePath(given)))
    return (await filesIn(resolvePath(given), context)).map((path) => join(given, path));
  if (!/[*?[{]/.test(given)) return undefined;
  // Brackets are common in the names of real folders, so the glob begins where they end.
  const parts = given.split(process.platform === 'win32' ? /[\\/]/ : '/');
  let real = 0;
  while (real < parts.length - 1 && isFolder(resolvePath(`${parts.slice(0, real + 1).join('/')}/`))) real++;
  const [base, rest] = [real === 0 ? '.' : `${parts.slice(0, real).join('/')}/`, parts.slice(real).join('/')];
  const matches = picomatch(rest.replace(/[()|]/g, '[$&]'), { nonegate: true });
  const paths = await filesIn(resolvePath(base), context, rest.includes('**') ? Infinity : parts.length - real - 1);
  return paths.filter((path) => matches(path)).map((path) => join(base, path));
}

async function readLines(
  given: string,
  secrets: SecretFiles,
  context: ReadContext,
  named: Namer,
): Promise<Quotation | undefined> {
  const [, name, from, to = from] = LINE_RANGE.exec(given) ?? [];
  if (name === undefined || !existsSync(resolvePath(name))) return undefined;
  secrets.refuseIfHidden(name);
  const lines =
    (await readTextFile(resolvePath(name), 'The file', context)).match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
  const [first, last] = [Number(from), Math.min(Number(to), lines.length)];
  if (first < 1 || first > last)
    throw usageError(
      `-f ${given} names no lines: the file has ${count(lines.length, 'line')}.`,
      'Give FIRST-LAST, counted from 1.',
    );
  return {
    label: `lines ${first} to ${last} of the file ${JSON.stringify(named(name))}`,
    text: lines.slice(first - 1, last).join(''),
  };
}

/** Undefined where the file is not text. */
async function textOf(path: string, context: ReadContext): Promise<string | undefined> {
  if (statSync(path).size > MAX_TEXT_BYTES && isBinaryFileSync(path)) return undefined;
  const bytes = await readBytes(path, 'The file', context, MAX_TEXT_BYTES, MAX_PROMPT_BYTES);
  try {
    return decodeText(bytes, `The file ${path}`, context.warn);
  } catch {
    return undefined;
  }
}

const readWhole = async (given: string, context: ReadContext, named: Namer): Promise<Quotation> => ({
  label: fileLabel(named(given)),
  text: await readTextFile(resolvePath(given), 'The file', context),
});

/** One at a time, so that the caller can stop at its limit. */
export async function* readListed(
  given: string,
  { hide = [], cwd, addDirs = [] }: Pick<Job, 'hide' | 'cwd' | 'addDirs'>,
  context: ReadContext & { redactor: Redactor },
  named: Namer,
): AsyncGenerator<Quotation> {
  const secrets = new SecretFiles(hide, [cwd, ...addDirs]);
  if (existsSync(resolvePath(given)) && !isFolder(resolvePath(given))) {
    secrets.refuseIfHidden(given);
    return yield await readWhole(given, context, named);
  }
  const lines = await readLines(given, secrets, context, named);
  if (lines) return yield lines;
  const names = await expand(given, context);
  if (!names) return yield await readWhole(given, context, named);

  const skipped: string[] = [];
  let taken = 0;
  for (const name of names) {
    const path = resolvePath(name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) continue;
    const secrecy = secrets.why(path);
    const text = stats.isFile() && !secrecy ? await textOf(path, context) : undefined;
    if (text !== undefined) {
      taken++;
      yield { label: fileLabel(named(name)), text: secrets.isRevealed(path) ? text : context.redactor.content(text) };
    } else
      skipped.push(
        `${name} (${secrecy ?? (stats.isFile() ? 'binary' : stats.isDirectory() ? 'another repository' : 'a link or a device')})`,
      );
  }
  if (skipped.length > 0)
    context.warn(`-f ${given} skips ${count(skipped.length, 'file')}: ${oneLine(skipped.join(', '), 300)}`);
  if (taken === 0)
    throw usageError(
      `-f ${given} has no text file that is not secret and that git does not ignore.`,
      'Check the path. Such a file is read if you name it by itself.',
    );
}
