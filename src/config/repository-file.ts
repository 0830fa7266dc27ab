// The settings that a team commits, and how they rank against the user's.
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorMessage, Refusal } from '../core/errors';
import { oneLine, withoutControls } from '../core/text';
import { decodeText } from '../files/decode-text';
import type { ReadContext } from '../files/read';
import { type Base, differenceFrom, readAtBase } from './base';
import { MAX_CONFIG_BYTES } from './load';
import type { Sections } from './schema';

export const REPOSITORY_FILE = '.cli-agents.yaml';
export const MISNAMED_FILE = '.cli-agents.yml';

async function parse(bytes: Buffer, warn: ReadContext['warn']): Promise<Sections> {
  const { parseRepositoryFile } = await import('./parse-config');
  return parseRepositoryFile(decodeText(bytes, REPOSITORY_FILE, warn), REPOSITORY_FILE);
}

/** Once committed, a fault would stop the whole team's reviews. A link is not read, since it may lead to a secret. */
async function faultOfWorkingCopy(root: string): Promise<string> {
  try {
    const path = join(root, REPOSITORY_FILE);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isFile() && stats.size <= MAX_CONFIG_BYTES) await parse(readFileSync(path), () => {});
    return '';
  } catch (error) {
    return ` The working copy would be refused: ${errorMessage(error)}${error instanceof Refusal ? ` ${error.hint}` : ''}`;
  }
}

/** For what is wrong with the file, or with something that it names. */
export function withWayOut(error: unknown, way = 'Or ignore the file with --no-repo-config.'): unknown {
  if (!(error instanceof Refusal) || error.code === 'cancelled') return error;
  return new Refusal(error.code, error.message, `${error.hint} ${way}`, error.details);
}

/** YAML is loaded only if there is such a file. */
export async function readRepositoryFile(base: Base, { warn }: ReadContext): Promise<Sections> {
  const root = base.git.directory;
  try {
    const file = await readAtBase(base, REPOSITORY_FILE, MAX_CONFIG_BYTES);
    const difference = differenceFrom(base, REPOSITORY_FILE, file);
    if (difference) warn(difference + (await faultOfWorkingCopy(root)));
    else if (!file.bytes && existsSync(join(root, MISNAMED_FILE)))
      warn(`${MISNAMED_FILE} is not read. Name it ${REPOSITORY_FILE}.`);
    return file.bytes ? await parse(file.bytes, warn) : {};
  } catch (error) {
    throw withWayOut(error, `The file is read from ${base.name}, and --no-repo-config ignores it.`);
  }
}

/**
 * The settings for which no flag was given: the repository's, or else the user's.
 * @returns `taken` are those that came from the repository.
 */
export function rankSettings<Settings extends object>(
  flags: { [Key in keyof Settings]-?: unknown },
  repository: Settings | null | undefined,
  user: Settings | null | undefined,
): { settings: Partial<Settings>; taken: Partial<Settings> } {
  const unflagged = (section: Settings | null | undefined): Partial<Settings> => {
    const kept: Partial<Settings> = { ...section };
    for (const key in flags) if (flags[key] !== undefined) delete kept[key];
    return kept;
  };
  const taken = unflagged(repository);
  return { settings: { ...unflagged(user), ...taken }, taken };
}

/** A command's line breaks stay visible, or its second line could pass for part of a comment. */
const shown = (value: unknown): string =>
  oneLine(withoutControls([value].flat().join(', ').trim().replaceAll('\n', ' \\n ')), 300);

/** A program that calls us has no stderr of ours, so it finds the line among the warnings. */
export function sayTaken(taken: object, { warn, notice = warn }: ReadContext): void {
  const parts = Object.entries(taken).map(([key, value]) => `${key} ${shown(value) || 'none'}`);
  if (parts.length > 0) notice(`From ${REPOSITORY_FILE}: ${parts.join('; ')}.`);
}
