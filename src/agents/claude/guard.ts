import { join } from 'node:path';
import { usageError } from '../../core/errors';
import { userDirectory } from '../../core/job';
import type { JsonObject } from '../../core/json';
import { asArray } from '../../core/json';
import type { Access } from '../../core/result';
import type { EnvChanges } from '../../process/environment';
import { findExecutable } from '../../process/which';
import type { PlanRequest } from '../../transports/process/program';
import { commonGuard, variablesNamedIn, without } from '../guards/common';
import { findHidden } from '../guards/secrets';
import { type Guard, MAX_ARGUMENT_BYTES, singleLine } from '../shared/arguments';
import { readRules, shellScreen, unreadablePaths } from './secrets';
import { localDenials, managedGaps, readUserSettings, rulePath, type UserSettings } from './settings';

const EDIT_TOOLS = ['Edit', 'Write', 'NotebookEdit'];
const READ_ONLY = ['--permission-mode', 'dontAsk', '--tools', 'Read,Grep,Glob,Bash'];
const WORKSPACE_WRITE = ['--permission-mode', 'acceptEdits', '--tools', `Read,Grep,Glob,Bash,${EDIT_TOOLS.join()}`];
/** They could undo the git guard. */
const GIT_VARIABLE = /^GIT_(CONFIG|EXTERNAL_DIFF|DIR|COMMON_DIR|EXEC_PATH|TRACE)/i;

/** What its first event shows to be wider than we asked for. */
export function guardComplaint({ permissionMode, tools }: JsonObject, access: Access): string | undefined {
  if (access === 'inherit') return undefined;
  if (permissionMode === 'bypassPermissions' || permissionMode === 'auto')
    return `it runs in the mode ${permissionMode}`;
  const editing = access === 'read-only' && EDIT_TOOLS.find((tool) => asArray(tools).includes(tool));
  return editing ? `it has the tool ${editing}` : undefined;
}

/** Why Claude Code cannot sandbox a command here, if it cannot. */
function sandboxLack(env: NodeJS.ProcessEnv): string | undefined {
  if (process.platform === 'darwin') return undefined;
  if (process.platform !== 'linux') return 'it has no sandbox on this system';
  return findExecutable('bwrap', env) && findExecutable('socat', env)
    ? undefined
    : 'its sandbox needs bubblewrap and socat on PATH';
}

const sandboxSettings = (
  { denyRead, denyWrite }: UserSettings,
  protectedPaths: string[],
  secretPaths: string[],
  isNested: boolean,
  writable?: string,
): JsonObject => ({
  enabled: true,
  failIfUnavailable: true,
  autoAllowBashIfSandboxed: false,
  allowUnsandboxedCommands: false,
  // Under root, no second /proc can be mounted inside our sandbox. The one that is there shows only this call.
  ...(isNested && process.getuid?.() === 0 && { enableWeakerNestedSandbox: true }),
  filesystem: {
    denyRead: [...denyRead, ...secretPaths],
    denyWrite: [...denyWrite, ...protectedPaths],
    ...(writable && { allowWrite: [writable] }),
  },
});

function allowRules(command: string): string[] {
  if (singleLine('--allow-command', command).includes('*')) {
    throw usageError(
      `claude would read the * in --allow-command "${command}" as a wildcard.`,
      'Give only the words that the command starts with.',
    );
  }
  const literal = command.trim().replace(/[\\()]/g, '\\$&');
  return [`Bash(${literal})`, `Bash(${literal} *)`];
}

const editRules = (pattern: string): string[] => [`Edit(${pattern})`, `Edit(${pattern}/**)`];

/** `ownEnv` is what the plan sets in any mode. The user's settings must not undo it. */
export function guardClaude(request: PlanRequest, ownEnv: EnvChanges): Guard {
  const { access, allowCommands, cwd, scratchDir, addDirs = [] } = request;
  const user = readUserSettings(request.env, cwd);
  const local = localDenials(cwd);
  if (request.copy) local.deny.push(...localDenials(userDirectory(request), request.copy).deny);
  const common = commonGuard(request, variablesNamedIn(user.carried));
  const writes = access === 'workspace-write';
  const commands = writes ? allowCommands : [];
  const runner = writes ? request.copy?.runner : undefined;
  const lack = commands.length > 0 ? sandboxLack(request.env) : undefined;
  // macOS cannot start one sandbox inside another.
  const leavesItToUs = commands.length > 0 && request.sandboxed && process.platform === 'darwin';
  const isConfined = commands.length > 0 && !lack && !leavesItToUs;
  const hidden = findHidden(request);
  const screen = shellScreen(request, { ...request.env, ...user.env }, hidden, isConfined);

  const env = {
    ...common.env,
    ...screen.env,
    // It takes Grep and Glob away.
    ...without(request.env, ['CLAUDE_CODE_SIMPLE']),
    CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  };
  const ours = [...Object.keys({ ...ownEnv, ...env }).filter((name) => name !== 'PATH'), 'CLAUDE_CODE_SIMPLE'];
  if (request.agent.effort) ours.push('CLAUDE_CODE_EFFORT_LEVEL');

  const unread = hidden ? readRules(hidden) : [];
  const { names, unnamedPaths } = common.protection;
  const deny = [
    ...user.deny,
    ...local.deny,
    ...[...unnamedPaths, ...(writes ? addDirs : [])].flatMap((path) => editRules(rulePath(path))),
  ];
  const settings = {
    ...user.carried,
    env: Object.fromEntries(
      Object.entries(user.env).filter(([name]) => !ours.includes(name) && !GIT_VARIABLE.test(name)),
    ),
    // The allow rules share a file with the sandbox, so that neither can apply without the other.
    permissions: {
      allow: [...commands, ...(runner ? [runner.file] : [])].flatMap(allowRules),
      ask: user.ask,
      deny: [...deny, ...unread],
    },
    ...(isConfined && {
      sandbox: sandboxSettings(
        user,
        [...common.protection.paths, ...addDirs],
        unreadablePaths(request, hidden),
        Boolean(request.sandboxed),
        runner?.requests,
      ),
    }),
  };
  // Claude Code drops the whole file, without a word, if one value is not to its liking. So denials go here too.
  const fitting = Buffer.byteLength(unread.join()) < MAX_ARGUMENT_BYTES / 2 ? unread : [];
  const disallowed = [...names.flatMap((name) => editRules(`**/${name}`)), ...deny, ...fitting].join(',');
  return {
    args: [
      '--restricted',
      '--safe-mode',
      '--strict-mcp-config',
      '--settings',
      join(scratchDir, 'settings.json'),
      ...(writes ? WORKSPACE_WRITE : READ_ONLY),
      ...(disallowed ? ['--disallowedTools', disallowed] : []),
    ],
    env,
    files: { 'settings.json': JSON.stringify(settings), ...screen.files },
    warnings: [
      ...managedGaps(),
      ...local.warnings,
      ...common.protection.warnings,
      ...(leavesItToUs
        ? ['claude runs the allowed commands in our sandbox alone, so they can reach the network.']
        : []),
      ...(lack ? [`claude runs the allowed commands with your full rights: ${lack}.`] : []),
    ],
  };
}
