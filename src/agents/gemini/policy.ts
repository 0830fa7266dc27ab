// The highest priority wins and, among equals, the rule that is loaded first. The user's rules load between our files.

import { basename, relative } from 'node:path';
import { usageError } from '../../core/errors';
import type { Protection } from '../../sandbox/protected-paths';
import type { PlanRequest } from '../../transports/process/program';
import { singleLine } from '../shared/arguments';
import { DISGUISED_PATH, outside, RELATIVE_PATH, through } from './path-patterns';

const READING = ['read_file', 'read_many_files', 'list_directory', 'glob', 'grep_search'];
const EDITING = ['write_file', 'replace'];
const SHELL = 'run_shell_command';
/** Leaving plan mode approves every tool; the others reach beyond the project, or keep something. */
const NEVER = `enter_plan_mode exit_plan_mode invoke_agent activate_skill web_fetch save_memory mcp_* discovered_tool_*
  tracker_create_task tracker_update_task tracker_add_dependency`.split(/\s+/);

/** Older versions let an allowed command redirect to any file. */
const REDIRECTION = { argsPattern: '[<>]', denyMessage: 'Use neither < nor >, also in the description.' };

const HIGHEST = 999;
const LOWEST = 0;
/** Gemini CLI drops a rule whose pattern is over about 2,000 characters, and runs without it. */
const MAX_PATTERN_LENGTH = 1900;

function rule(toolName: string | string[], decision: string, priority: number, condition: object = {}): string {
  // JSON's values are TOML's, but for this one character.
  const lines = Object.entries({ toolName, decision, priority, ...condition }).map(
    ([key, value]) => `${key} = ${JSON.stringify(value).replaceAll('\x7f', '\\u007f')}`,
  );
  return ['[[rule]]', ...lines, ''].join('\n');
}

/** Our hooks cannot tell which files its globs will match. */
export const UNSCREENED_POLICY = rule('read_many_files', 'deny', HIGHEST);

function denyEdits(argsPattern: string, path: string, cwd: string, denyMessage?: string): string {
  if (argsPattern.length <= MAX_PATTERN_LENGTH)
    return rule(EDITING, 'deny', HIGHEST, { argsPattern, ...(denyMessage && { denyMessage }) });
  throw usageError(
    `gemini cannot be kept from editing ${path} in ${cwd}: the path is too long for its policy.`,
    'Use a working directory with a shorter path, or another agent.',
  );
}

/** What nobody's rule may override. */
export function firstPolicy(
  { access, allowCommands, cwd, addDirs = [], copy }: PlanRequest,
  { names, unnamedPaths, links }: Protection,
  shellDenials: object[],
): string {
  const searching = copy?.sealed ? ['google_web_search'] : [];
  if (access === 'read-only') return rule([...EDITING, SHELL, ...NEVER, ...searching], 'deny', HIGHEST);
  const commandPrefix = allowCommands.map((command) => singleLine('--allow-command', command).trim());
  const denied = new Set([
    ...names,
    ...unnamedPaths.map((path) => relative(cwd, path)),
    ...links.map((link) => basename(link)),
  ]);
  const denyMessage = 'Give the absolute path, without . or .. and without percent escapes.';
  return [
    ...shellDenials.map((condition) => rule(SHELL, 'deny', HIGHEST, condition)),
    ...(commandPrefix.length > 0
      ? [rule(SHELL, 'deny', HIGHEST, REDIRECTION), rule(SHELL, 'allow', HIGHEST, { commandPrefix })]
      : []),
    rule([SHELL, ...NEVER], 'deny', HIGHEST),
    ...[...denied].map((path) => denyEdits(through(path, cwd), path, cwd)),
    // A further folder is part of its workspace, and would be as writable as the first.
    ...(addDirs.length > 0 ? outside(cwd) : []).map((pattern) =>
      denyEdits(pattern, 'other folders', cwd, `Edit only inside ${cwd}, by absolute paths.`),
    ),
    rule(EDITING, 'deny', HIGHEST, { argsPattern: DISGUISED_PATH, denyMessage }),
    // `replace` looks a relative path up in the whole project, protected folders included.
    rule('replace', 'deny', HIGHEST, { argsPattern: RELATIVE_PATH, denyMessage }),
  ].join('\n');
}

/** What applies where the user has no rule: the tools of this mode, and none that a later version adds. */
export function lastPolicy({ access }: PlanRequest): string {
  const allowed = access === 'read-only' ? READING : [...READING, ...EDITING];
  return [rule(allowed, 'allow', LOWEST), rule('*', 'deny', LOWEST)].join('\n');
}
