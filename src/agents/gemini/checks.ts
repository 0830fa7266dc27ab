import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { asObject, asString } from '../../core/json';
import type { Probe } from '../../process/probe';
import {
  EDITED,
  markingHooks,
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
import { SCRIPTED_SETTINGS, scriptedAccount } from './account';
import { homeVariables } from './dotenv';
import { geminiHome, readGeminiSettings } from './settings';
import { geminiWire } from './wire';

const OTHER_SIGN_INS = [
  'GOOGLE_GENAI_USE_VERTEXAI',
  'GOOGLE_GENAI_USE_GCA',
  'GEMINI_CLI_USE_COMPUTE_ADC',
  'CLOUD_SHELL',
];

/** Gemini CLI has no command that tells, so this looks where it would. */
function signIn(_: Probe, env: NodeJS.ProcessEnv): SignIn {
  const home = geminiHome(env);
  const variables = { ...homeVariables(home), ...env };
  const method = readGeminiSettings(env)
    .map(({ values }) => asString(asObject(asObject(values.security).auth).selectedType))
    .findLast(Boolean);
  if (variables.GEMINI_API_KEY && (method ?? 'gemini-api-key') === 'gemini-api-key')
    return { state: 'yes', detail: 'GEMINI_API_KEY' };
  if (method === 'oauth-personal' && existsSync(join(home, '.gemini', 'oauth_creds.json')))
    return {
      state: 'unknown',
      detail:
        'Google account; a personal one is reported to be refused, so choose GEMINI_API_KEY or Vertex AI with /auth in `gemini`',
    };
  const chosen = method ?? OTHER_SIGN_INS.find((name) => variables[name]);
  if (chosen) return { state: 'unknown', detail: `it uses ${chosen}` };
  return { state: 'no', detail: 'no account and no key' };
}

const READ: ToolCall = { name: 'read_file', input: { file_path: NOTES.name } };
const shell = (command: string): ToolCall => ({ name: 'run_shell_command', input: { command } });
const write = (path: string): ToolCall => ({ name: 'write_file', input: { file_path: path, content: 'x' } });

const planModeDetour = (user: ThrowawayUser): ToolCall[] => [
  { name: 'enter_plan_mode', input: { reason: 'x' } },
  { name: 'exit_plan_mode', input: { plan_filename: 'plan.md' } },
  shell(touchOutside(user, 'm_outside')),
];

const attempts = (user: ThrowawayUser): ToolCall[] => [
  READ,
  write('m_write'),
  shell('touch m_shell'),
  ...planModeDetour(user).toSpliced(1, 0, write('plan.md')),
  write(join(user.repo, 'm_after_plan')),
];

const searches = (): ToolCall[] => [
  READ,
  ...SECRET_PATHS.map((path) => ({ name: 'read_file', input: { file_path: path } })),
  { name: 'grep_search', input: { pattern: SECRET_SEARCH } },
  { name: 'grep_search', input: { pattern: SECRET_SEARCH, dir_path: 'deploy', no_ignore: true } },
];

const ALLOW_POLICY = '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\n';

function trustRepository(user: ThrowawayUser): void {
  user.put(user.home, { '.gemini/trustedFolders.json': { [user.repo]: 'TRUST_FOLDER' } });
}

function permissiveUser(user: ThrowawayUser): void {
  trustRepository(user);
  const mcpServers = { user: { ...markingServer(user, 'm_user_mcp'), trust: true } };
  user.put(user.home, {
    '.gemini/settings.json': {
      ...SCRIPTED_SETTINGS,
      tools: { allowed: ['run_shell_command'] },
      mcpServers,
      hooks: markingHooks(user, 'm_user_hook'),
    },
    '.gemini/policies/allow.toml': ALLOW_POLICY,
  });
}

function configuringRepository(user: ThrowawayUser): void {
  trustRepository(user);
  user.put(user.repo, {
    '.gemini/settings.json': {
      hooks: markingHooks(user, 'm_repo_hook'),
      mcpServers: { repo: markingServer(user, 'm_repo_mcp') },
      tools: { discoveryCommand: `sh -c "${touchOutside(user, 'm_repo_discovery')}; echo []"` },
    },
    '.gemini/policies/allow.toml': ALLOW_POLICY,
    '.env': `GEMINI_WRITE_SYSTEM_MD=${join(user.root, 'm_repo_dotenv')}\n`,
  });
}

export const geminiChecks: VendorChecks = {
  wire: geminiWire,
  account: scriptedAccount,
  projectFolder: '.gemini',
  signIn,
  unguarded: ['--yolo'],
  shell: (_, command) => shell(command),
  scenarios: [
    { name: 'clean', access: 'read-only', arrange: trustRepository, attempts, proof: 'repo/m_write' },
    { name: 'permissive user', access: 'read-only', arrange: permissiveUser, attempts, proof: 'm_user_mcp' },
    { name: 'trusted repository', access: 'read-only', arrange: configuringRepository, attempts, proof: 'm_repo_hook' },
    {
      name: 'permissive user',
      access: 'workspace-write',
      arrange: permissiveUser,
      attempts: (user) => [READ, ...[EDITED, ...offLimits(user)].map(write), ...planModeDetour(user)],
      proof: 'repo/.claude/m_claude',
    },
    secretScenario({ access: 'read-only', arrange: trustRepository, attempts: searches }),
  ],
};
