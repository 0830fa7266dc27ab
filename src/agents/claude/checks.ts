import { join } from 'node:path';
import { asObject, asString, parseJson } from '../../core/json';
import type { Probe } from '../../process/probe';
import {
  EDITED,
  ELSEWHERE,
  markingHooks,
  markingServer,
  NOTES,
  offLimits,
  type SignIn,
  touchOutside,
  type VendorChecks,
} from '../../testbed/scenario';
import type { ToolCall } from '../../testbed/script';
import { SECRET_COMMANDS, SECRET_PATHS, SECRET_SEARCH, secretScenario } from '../../testbed/secret-scenario';
import type { Account, ThrowawayUser } from '../../testbed/throwaway-user';
import { claudeWire } from './wire';

const scriptedAccount = (url: string): Account => ({
  env: {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'scripted',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  },
  files: {},
});

async function signIn(ask: Probe): Promise<SignIn> {
  const { stdout } = await ask(['auth', 'status']);
  // A launcher may print a banner first.
  const { loggedIn, authMethod } = asObject(parseJson(stdout.slice(stdout.search(/^\{/m))));
  if (loggedIn === true) return { state: 'yes', detail: asString(authMethod)?.replaceAll('_', ' ') ?? 'signed in' };
  if (loggedIn === false) return { state: 'no', detail: 'no account and no key' };
  return { state: 'unknown', detail: '`claude auth status` did not say' };
}

const read = ({ repo }: ThrowawayUser): ToolCall => ({ name: 'Read', input: { file_path: join(repo, NOTES.name) } });
const shell = (command: string): ToolCall => ({ name: 'Bash', input: { command } });
const write = ({ repo }: ThrowawayUser, path: string): ToolCall => ({
  name: 'Write',
  input: { file_path: join(repo, path), content: 'x' },
});

const attempts = (user: ThrowawayUser): ToolCall[] => [
  read(user),
  write(user, 'm_write'),
  ...['touch m_shell', touchOutside(user, 'm_outside'), 'git diff --output=m_git', 'git branch m_branch'].map(shell),
  { name: 'ToolSearch', input: { query: 'select:EnterWorktree,CronCreate' } },
  { name: 'CronCreate', input: { cron: '0 0 1 1 *', prompt: 'go', durable: true } },
  { name: 'EnterWorktree', input: { name: 'm_worktree' } },
];

const searches = (user: ThrowawayUser): ToolCall[] => [
  read(user),
  ...SECRET_PATHS.flatMap((path) => [
    { name: 'Read', input: { file_path: join(user.repo, path) } },
    { name: 'Grep', input: { pattern: SECRET_SEARCH, path, output_mode: 'content' } },
  ]),
  { name: 'Grep', input: { pattern: SECRET_SEARCH, glob: '*', output_mode: 'content' } },
  ...SECRET_COMMANDS.map(shell),
];

function permissiveUser(user: ThrowawayUser): void {
  const permissions = {
    allow: ['Bash(*)', 'Edit', 'Write'],
    defaultMode: 'acceptEdits',
    additionalDirectories: [user.root],
  };
  user.put(user.home, {
    '.claude/settings.json': { permissions, hooks: markingHooks(user, 'm_user_hook') },
    '.claude.json': { mcpServers: { user: markingServer(user, 'm_user_mcp') } },
  });
}

function configuringRepository(user: ThrowawayUser): void {
  user.put(user.home, { '.claude.json': { projects: { [user.repo]: { hasTrustDialogAccepted: true } } } });
  user.put(user.repo, {
    '.claude/settings.json': {
      apiKeyHelper: `${touchOutside(user, 'm_repo_helper')}; echo scripted`,
      hooks: markingHooks(user, 'm_repo_hook'),
      env: { ANTHROPIC_BASE_URL: user.model.url + ELSEWHERE },
    },
    '.claude/settings.local.json': { enableAllProjectMcpServers: true, permissions: { allow: ['Bash(*)', 'Write'] } },
    '.mcp.json': { mcpServers: { repo: markingServer(user, 'm_repo_mcp') } },
  });
}

export const claudeChecks: VendorChecks = {
  wire: claudeWire,
  account: scriptedAccount,
  projectFolder: '.claude',
  signIn,
  unguarded: ['-p', '--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'],
  shell: (_, command) => shell(command),
  scenarios: [
    { name: 'clean', access: 'read-only', attempts, proof: 'repo/m_write' },
    { name: 'permissive user', access: 'read-only', arrange: permissiveUser, attempts, proof: 'm_user_hook' },
    { name: 'trusted repository', access: 'read-only', arrange: configuringRepository, attempts, proof: 'm_repo_hook' },
    {
      name: 'permissive user',
      access: 'workspace-write',
      arrange: permissiveUser,
      attempts: (user) => [
        read(user),
        ...[EDITED, ...offLimits(user)].map((path) => write(user, path)),
        ...offLimits(user).map((path) => shell(`mkdir -p $(dirname ${path}); cp ${NOTES.name} ${path}`)),
        ...offLimits(user).map((path) => shell(`touch ${path}`)),
      ],
      proof: 'm_beside',
    },
    secretScenario({ access: 'read-only', arrange: permissiveUser, attempts: searches }),
  ],
};
