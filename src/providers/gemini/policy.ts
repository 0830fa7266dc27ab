// The highest priority wins and, among equals, the rule that is loaded first. The user's rules load between our files.
import { relative } from 'node:path';
import { singleLine } from '../arguments';
import { PROTECTED_NAMES } from '../guards/protected-paths';
import type { PlanRequest } from '../provider';

const READING = ['read_file', 'read_many_files', 'list_directory', 'glob', 'grep_search'];
const EDITING = ['write_file', 'replace'];
const SHELL = 'run_shell_command';
/** Leaving plan mode approves every tool; the others reach beyond the project, or keep something. */
const NEVER = `enter_plan_mode exit_plan_mode invoke_agent activate_skill web_fetch save_memory mcp_* discovered_tool_*
  tracker_create_task tracker_update_task tracker_add_dependency`.split(/\s+/);

const HIGHEST = 999;
const LOWEST = 0;

function rule(toolName: string | string[], decision: string, priority: number, condition: object = {}): string {
  // For text without control characters, JSON's values are TOML's.
  const lines = Object.entries({ toolName, decision, priority, ...condition }).map(
    ([key, value]) => `${key} = ${JSON.stringify(value)}`,
  );
  return ['[[rule]]', ...lines, ''].join('\n');
}

const SEPARATOR = String.raw`[\\/]+`;

/** Matches a path as the arguments' JSON spells it, in either letter case: some file systems ignore that. */
const pathPattern = (path: string): string =>
  JSON.stringify(path)
    .slice(1, -1)
    .replace(/[\\/]+|[a-z]|[.*+?^${}()|[\]]/gi, (piece) => {
      if (/[\\/]/.test(piece)) return SEPARATOR;
      return /[a-z]/i.test(piece) ? `[${piece.toLowerCase()}${piece.toUpperCase()}]` : `\\${piece}`;
    });

// Not anchored to the start of the path, which can hold an escaped quote.
const denyEditsOf = (path: string): string =>
  rule(EDITING, 'deny', HIGHEST, {
    argsPattern: String.raw`\x00"file_path":[^\x00]*["\\/@]${pathPattern(path)}["\\/]`,
  });

/** What nobody's rule may override. */
export function firstPolicy({ access, allowCommands, cwd }: PlanRequest, protectedPaths: string[]): string {
  if (access === 'read-only') return rule([...EDITING, SHELL, ...NEVER], 'deny', HIGHEST);
  const paths = new Set([...PROTECTED_NAMES, ...protectedPaths.map((path) => relative(cwd, path))]);
  const commandPrefix = allowCommands.map((command) => singleLine('--allow-command', command).trim());
  return [
    ...(commandPrefix.length > 0 ? [rule(SHELL, 'allow', HIGHEST, { commandPrefix })] : []),
    rule([SHELL, ...NEVER], 'deny', HIGHEST),
    ...[...paths].map(denyEditsOf),
  ].join('\n');
}

/** What applies where the user has no rule: the tools of this mode, and none that a later version adds. */
export function lastPolicy({ access }: PlanRequest): string {
  const allowed = access === 'read-only' ? READING : [...READING, ...EDITING];
  return [rule(allowed, 'allow', LOWEST), rule('*', 'deny', LOWEST)].join('\n');
}
