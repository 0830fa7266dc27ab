// What configuration adds to the options of an attempt or a fix.
import { relative } from 'node:path';
import type { Base } from '../../config/base';
import { rankSettings, readRepositoryFile, sayTaken } from '../../config/repository-file';
import { usageError } from '../../core/errors';
import { parseLimit } from '../../core/numbers';
import type { Preparation } from '../shared/preparation';
import type { AttemptOptions } from './options';
import type { AttemptJob } from './saved';

const DEFAULT_CHECK_TIMEOUT_MS = 600_000;

/** `none` turns a configured one off. */
export function parseCommand(flag: string, command: string | undefined): string | null {
  if (command === undefined || command.trim() === 'none') return null;
  if (command.trim()) return command;
  throw usageError(`${flag} is empty.`, `Give a shell command, such as ${flag} "make test", or none.`);
}

export async function checkSettings(
  options: AttemptOptions,
  base: Base,
  { job, config, context, line }: Preparation,
): Promise<Pick<AttemptJob, 'check' | 'setup' | 'checkTimeoutMs' | 'sandboxedSetup'>> {
  const { check, setup, checkTimeout } = options;
  const { attempt } = options.noRepoConfig ? {} : await readRepositoryFile(base, context);
  const { settings, taken } = rankSettings({ check, setup, checkTimeout }, attempt, config.attempt);
  sayTaken(taken, context);
  const wayUp = relative(job.cwd, base.git.directory);
  const commandOf = (key: 'check' | 'setup'): string | null => {
    const command = parseCommand(`--${key}`, options[key] ?? settings[key]);
    // Whoever configured it could not know the folder in which we are started.
    return command && wayUp && options[key] === undefined ? `cd ${wayUp} && ${command}` : command;
  };
  return {
    check: commandOf('check'),
    setup: commandOf('setup'),
    checkTimeoutMs: parseLimit('--check-timeout', checkTimeout ?? settings.checkTimeout) ?? DEFAULT_CHECK_TIMEOUT_MS,
    // The host of a tool call may have written the scripts that the user's set-up starts.
    ...((line.isToolCall ? settings : taken).setup !== undefined && { sandboxedSetup: true }),
  };
}

export const isSetupConfined = (job: Pick<AttemptJob, 'setup' | 'sandboxedSetup' | 'unsandboxedCheck'>): boolean =>
  job.setup !== null && Boolean(job.sandboxedSetup) && !job.unsandboxedCheck;
