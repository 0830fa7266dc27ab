// What has to be done outside once the sandbox has closed. It is noted in a file, so that the reaper can do it too.

import { closeSync, constants, existsSync, fstatSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorMessage } from '../core/errors';
import { asArray, asObject, parseJson } from '../core/json';
import { realPathIfThere } from '../files/folders';
import { replaceFile } from '../files/replace';
import { removeTree } from '../process/remove';
import type { Scope } from '../process/scope';
import { releaseHold } from './placeholders';

const NOTE = 'sandbox/clean-up.json';
const MAX_SIGN_IN_BYTES = 1024 * 1024;

/** A sign-in file, its copy in the sandbox, and a record of what both held when they were last alike. */
export interface SignInCopy {
  outer: string;
  inner: string;
  last: string;
}

export interface CleanUp {
  signIn: SignInCopy[];
  /** This call's folders inside the placeholders of protected names. */
  holds: string[];
  /** What it made outside its scratch folder. */
  folders?: string[];
}

/** Undefined unless it is a small, regular file. The agent could have put a link or a pipe in its place. */
function readSignIn(path: string): string | undefined {
  try {
    const file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      const stats = fstatSync(file);
      return stats.isFile() && stats.size > 0 && stats.size <= MAX_SIGN_IN_BYTES
        ? readFileSync(file, 'utf8')
        : undefined;
    } finally {
      closeSync(file);
    }
  } catch {
    return undefined;
  }
}

const isHalfWritten = (text: string): boolean => text.trimStart().startsWith('{') && parseJson(text) === undefined;

/** In both directions, since a renewal by another call makes the old token worthless. */
export function syncSignIn({ outer, inner, last }: SignInCopy): void {
  const real = realPathIfThere(outer) ?? outer;
  const [inside, outside, before] = [inner, real, last].map(readSignIn);
  const [text, target] = inside !== undefined && inside !== before ? [inside, real] : [outside, inner];
  if (text === undefined || text === before || isHalfWritten(text)) return;
  replaceFile(target, text);
  replaceFile(last, text);
}

export const noteCleanUp = (scope: Scope, cleanUp: CleanUp): void => void scope.write(NOTE, JSON.stringify(cleanUp));

function removeQuietly(folder: string): void {
  try {
    removeTree(folder);
  } catch {
    // The system empties its temporary folders by itself.
  }
}

/** Returns what went wrong. */
export function cleanUpSandbox(scratchDir: string): string[] {
  const note = join(scratchDir, NOTE);
  const { signIn, holds, folders } = asObject(parseJson(existsSync(note) ? readFileSync(note, 'utf8') : ''));
  for (const hold of asArray(holds)) releaseHold(String(hold));
  for (const folder of asArray(folders)) removeQuietly(String(folder));
  return asArray(signIn)
    .map(asObject)
    .flatMap(({ outer, inner, last }) => {
      try {
        syncSignIn({ outer: String(outer), inner: String(inner), last: String(last) });
        return [];
      } catch (error) {
        return `A renewed sign-in could not be saved to ${outer}: ${errorMessage(error)}`;
      }
    });
}
