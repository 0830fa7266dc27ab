import { realpathSync, statSync } from 'node:fs';
import type { Config } from '../../config/config';
import { parseChoice } from '../../core/choice';
import { errorMessage, type Refusal, systemErrorCode, usageError } from '../../core/errors';
import type { Job, Setting } from '../../core/job';
import type { Quotation } from '../../core/marks';
import { toList } from '../../core/options';
import type { Redactor } from '../../core/redactor';
import { ACCESS_MODES, type Access } from '../../core/result';
import { resolvePath } from '../../files/paths';
import type { ReadContext } from '../../files/read';
import type { Run } from '../../runs/run';
import type { JobOptions } from './options';

/** `optional` means that there is a prompt already, so a stdin that nobody uses must not hold us up. */
export type StdinReader = (
  need: 'required' | 'optional' | 'named',
  maxBytes: number,
  context: ReadContext,
) => Promise<Buffer | null>;

/** What a front end knows beside the options. Most of it only a command line has. */
export interface CommandLine {
  /** The positional words. */
  words?: string;
  /** The same, as the shell passed them. */
  wordList?: string[];
  /** Each value that `-m` was given. */
  models?: string[];
  readStdin?: StdinReader;
  noStdin?: boolean;
  /** No progress is wanted. */
  isQuiet?: boolean;
  notice?(message: string): void;
  /** Only the plan is wanted, so neither a prompt nor an executable is needed. */
  infoOnly?: boolean;
  /** An agent asks, over MCP. */
  isToolCall?: boolean;
  /** Print the transcript's path instead of the answer. */
  printsPath?: boolean;
}

/** What every kind of job is prepared from. */
export interface Preparation<OwnJob extends Job = Job> {
  job: Setting & Pick<Job, 'output' | 'warnings' | 'budget'>;
  config: Config;
  context: ReadContext & { redactor: Redactor };
  line: CommandLine;
  /** The run of the same kind that this one follows up on. */
  parent: Run<OwnJob> | undefined;
  /** What `--from` hands over. */
  source?: { title: string; material: Quotation[] };
}

/** Refuses options that were given together but exclude each other. */
export function exclusive(options: Record<string, unknown>): void {
  const [first, second] = Object.keys(options).filter((name) => options[name] !== undefined && options[name] !== false);
  if (second) throw usageError(`${first} cannot be combined with ${second}.`, 'Leave one of them out.');
}

export function resolveDirectory(option: string | undefined): string {
  try {
    const path = realpathSync.native(resolvePath(option ?? '.'));
    if (option === '' || !statSync(path).isDirectory()) throw new Error('it is not a directory');
    return path;
  } catch (error) {
    const cause = systemErrorCode(error) === 'ENOENT' ? 'does not exist.' : `cannot be used: ${errorMessage(error)}.`;
    throw usageError(
      `The working directory ${option === undefined ? '' : `"${option}" `}${cause}`,
      'Give --cwd a directory that exists.',
    );
  }
}

export const parseAccess = (option: string | undefined): Access =>
  parseChoice('--access', option ?? 'read-only', ACCESS_MODES);

export function allowedCommands(options: JobOptions, access: Access): string[] {
  const commands = toList(options.allowCommand).map((command) => command.trim());
  if (commands.length > 0 && access !== 'workspace-write') {
    throw usageError('--allow-command works only with --access workspace-write.', 'Add that, or leave it out.');
  }
  if (commands.some((command) => !/^\P{Cc}+$/u.test(command))) {
    throw usageError(
      '--allow-command needs the start of a command, on one line.',
      "For example: --allow-command 'npm test'.",
    );
  }
  return commands;
}

export const nothingToFollowUp = ({ id }: Run): Refusal =>
  usageError(
    `The run ${id} has no answer to follow up on.`,
    `Finish it with \`cli-agents runs retry ${id}\`, or name another with --run.`,
  );
