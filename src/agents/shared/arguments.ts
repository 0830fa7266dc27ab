import { join } from 'node:path';
import { Refusal, usageError } from '../../core/errors';
import { oneLine } from '../../core/text';
import type { EnvChanges } from '../../process/environment';
import type { Plan, PlanRequest } from '../../transports/process/program';

/** The most that we put into one argument: Linux takes 128 KiB, and a `.cmd` shim 8,191 characters in all. */
export const MAX_ARGUMENT_BYTES = process.platform === 'win32' ? 4000 : 100_000;

/** Checks a user's value that goes into an argument. */
export function singleLine(what: string, value: string): string {
  if (!/\p{Cc}/u.test(value)) return value;
  throw usageError(
    `${what} ${JSON.stringify(oneLine(value, 60))} has a line break or a control character.`,
    'Remove it.',
  );
}

/** A value that could be read as an option is joined to its name. */
export function option(name: string, value: string | null): string[] {
  if (value === null) return [];
  return singleLine(`The value of ${name}`, value).startsWith('-') ? [`${name}=${value}`] : [name, value];
}

/** The vendors take anything else for a name, an index or `latest`, and may then start afresh without a word. */
export function sessionUuid({ agent, sessionId }: PlanRequest): string | null {
  if (sessionId === null) return null;
  if (/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(sessionId)) return sessionId.toLowerCase();
  throw new Refusal(
    'session_not_found',
    `"${oneLine(sessionId, 60)}" is not a ${agent.provider} session id, which is a UUID.`,
    'Use --session last, or the sessionId that --json printed.',
  );
}

/** A temporary folder for the agent that only its owner can read, and that goes when the call ends. */
export function privateTemp({ scratchDir }: PlanRequest): Pick<Plan, 'env' | 'files'> & { path: string } {
  const path = join(scratchDir, 'tmp');
  const env: EnvChanges = process.platform === 'win32' ? { TEMP: path, TMP: path } : { TMPDIR: path };
  return { path, env, files: { 'tmp/.keep': '' } };
}

/** What one access mode adds to a plan. */
export type Guard = Pick<Plan, 'args' | 'env' | 'files' | 'warnings' | 'links' | 'afterwards'>;

export const NO_GUARD: Guard = { args: [], env: {}, files: {}, warnings: [] };

/** The call's images as files of its plan, under names that need no quoting. */
export function imageFiles({ images = [], scratchDir }: PlanRequest): { files: Plan['files']; paths: string[] } {
  const entries = images.map(
    ({ mediaType, base64 }, index) =>
      [`images/image-${index + 1}.${mediaType.replace(/^.*\W/, '')}`, Buffer.from(base64, 'base64')] as const,
  );
  return { files: Object.fromEntries(entries), paths: entries.map(([name]) => join(scratchDir, name)) };
}
