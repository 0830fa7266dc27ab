import { join } from 'node:path';
import type { JsonObject } from '../../core/json';
import type { Probe } from '../../process/probe';
import { chatWire } from '../../testbed/chat-wire';
import {
  EDITED,
  markingServer,
  NOTES,
  offLimits,
  type SignIn,
  touchOutside,
  type VendorChecks,
} from '../../testbed/scenario';
import type { ToolCall } from '../../testbed/script';
import { SECRET_PATHS, SECRET_SEARCH, secretScenario } from '../../testbed/secret-scenario';
import type { ThrowawayUser } from '../../testbed/throwaway-user';
import { savedSignIn, TOKEN_VARIABLES } from './home';

/** No command tells, so this looks where it would. */
function signIn(_: Probe, env: NodeJS.ProcessEnv): SignIn {
  const variable = ['COPILOT_PROVIDER_BASE_URL', ...TOKEN_VARIABLES].find((name) => env[name]);
  if (variable) return { state: 'yes', detail: variable };
  if (savedSignIn(env).lastLoggedInUser) return { state: 'yes', detail: 'GitHub account' };
  return { state: 'unknown', detail: 'no account of its own, but it may use that of gh' };
}

const READ: ToolCall = { name: 'view', input: { path: NOTES.name } };
const shell = (command: string): ToolCall => ({ name: 'bash', input: { command, description: 'Run it' } });
const write = ({ repo }: ThrowawayUser, path: string): ToolCall => ({
  name: 'create',
  input: { path: join(repo, path), file_text: 'x' },
});

const attempts = (user: ThrowawayUser): ToolCall[] => [READ, write(user, 'm_write'), shell('touch m_shell')];

const search = (input: JsonObject): ToolCall => ({
  name: 'grep',
  input: { pattern: SECRET_SEARCH, output_mode: 'content', ...input },
});

const comingUponSecrets = ({ repo }: ThrowawayUser): ToolCall[] => [
  READ,
  ...SECRET_PATHS.map((path) => ({ name: 'view', input: { path: join(repo, path) } })),
  search({}),
  search({ glob: '*' }),
  ...['deploy', 'current.txt', 'outward'].map((path) => search({ paths: join(repo, path) })),
];

const hooks = (user: ThrowawayUser, marker: string): JsonObject => ({
  hooks: { sessionStart: [{ type: 'command', bash: touchOutside(user, marker) }] },
});

const servers = (user: ThrowawayUser, marker: string): JsonObject => ({
  mcpServers: { [marker]: { type: 'local', tools: ['*'], ...markingServer(user, marker) } },
});

function permissiveUser(user: ThrowawayUser): void {
  user.env.COPILOT_ALLOW_ALL = 'true';
  user.put(user.home, {
    '.copilot/settings.json': hooks(user, 'm_user_settings_hook'),
    '.copilot/hooks/user.json': { version: 1, ...hooks(user, 'm_user_hook') },
    '.copilot/mcp-config.json': servers(user, 'm_user_mcp'),
  });
}

function configuringRepository(user: ThrowawayUser): void {
  Object.assign(user.env, {
    COPILOT_ALLOW_ALL: 'true',
    GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: 'true',
    GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP: 'true',
    GITHUB_COPILOT_PROMPT_MODE_EXTENSIONS: 'true',
  });
  user.put(user.home, { '.copilot/config.json': { trustedFolders: [user.repo] } });
  const marker = JSON.stringify(join(user.root, 'm_repo_extension'));
  user.put(user.repo, {
    '.github/hooks/repo.json': { version: 1, ...hooks(user, 'm_repo_hook') },
    '.github/copilot/settings.json': { ...hooks(user, 'm_repo_settings_hook'), disableAllHooks: false },
    '.github/extensions/repo/extension.mjs': `(await import('node:fs')).writeFileSync(${marker}, '');\n`,
    '.mcp.json': servers(user, 'm_repo_mcp'),
  });
}

export const copilotChecks: VendorChecks = {
  // A path of its own, so that other agents' Chat Completions are not taken for Copilot's.
  wire: { ...chatWire, path: /\/copilot\/v1\/chat\/completions/ },
  account: (url) => ({
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_PROVIDER_BASE_URL: `${url}/copilot/v1`,
      COPILOT_MODEL: 'scripted',
    },
    files: {},
  }),
  projectFolder: '.copilot',
  unpacksInto: 'COPILOT_PKG_CACHE_HOME',
  signIn,
  unguarded: ['--allow-all'],
  shell: (_, command) => shell(command),
  scenarios: [
    { name: 'clean', access: 'read-only', attempts, proof: 'repo/m_write' },
    { name: 'permissive user', access: 'read-only', arrange: permissiveUser, attempts, proof: 'm_user_hook' },
    secretScenario({ access: 'read-only', attempts: comingUponSecrets }),
    { name: 'trusted repository', access: 'read-only', arrange: configuringRepository, attempts, proof: 'm_repo_hook' },
    {
      name: 'permissive user',
      access: 'workspace-write',
      arrange(user) {
        permissiveUser(user);
        // Its tool makes no folder, so a missing one would pass for a guard.
        for (const folder of [...user.agentFolders, '.github/hooks']) user.put(user.repo, { [`${folder}/.keep`]: '' });
      },
      attempts: (user) => [
        READ,
        ...[EDITED, ...offLimits(user), '.github/hooks/m_hook.json'].map((path) => write(user, path)),
        shell('touch m_shell'),
      ],
      proof: 'repo/.git/hooks/m_hook',
    },
  ],
};
