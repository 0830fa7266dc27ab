import { join } from 'node:path';
import { homeFolder } from '../../files/folders';
import { MAX_PROMPT_BYTES } from '../../files/read';
import { processTransport } from '../../transports/process';
import type { Program } from '../../transports/process/program';
import type { VendorManifest } from '../manifest';
import { installHint } from '../shared/install';
import { ClaudeDecoder } from './decoder';
import { planClaude } from './plan';
import { RELEASE } from './release';
import { claudeNeeds } from './sandbox-needs';
import { claudeHome } from './settings';

export const claudeProgram: Program = {
  executable: () => 'claude',
  installHint: installHint(RELEASE),
  release: RELEASE,
  plan: planClaude,
  createDecoder: (emit, { resumed, access, allowCommands }) =>
    new ClaudeDecoder(emit, resumed, access, access === 'workspace-write' && allowCommands.length > 0),
};

export const claude: VendorManifest = {
  name: 'claude',
  profiles: {
    claude: { description: 'Claude Code, your default model' },
    'claude-opus': { description: 'Claude Code, the opus alias', model: 'opus' },
    'claude-sonnet': { description: 'Claude Code, the sonnet alias', model: 'sonnet' },
    'claude-haiku': { description: 'Claude Code, the haiku alias', model: 'haiku' },
  },
  modelNames: /^claude-.*\d/,
  otherNames: ['anthropic', 'claude-code'],
  transport: processTransport(claudeProgram),
  footprint: {
    keyVariables: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_FOUNDRY_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN'],
    protectedNames: ['.claude', '.claude.json', '.mcp.json'],
    reservedNames: ['.claude', '.mcp.json'],
    stateFolders: (env, cwd) => [
      claudeHome(env, cwd),
      ...['.claude.json', '.claude.json.backup'].map((name) => join(homeFolder(env), name)),
    ],
    sandboxNeeds: claudeNeeds,
  },
  vendor: {
    release: RELEASE,
    skillsFolder: (env) => `${env.CLAUDE_CONFIG_DIR || '~/.claude'}/skills`,
    asHost: {
      clientName: /^claude-code/i,
      maxWaitSeconds: 3600,
      passVariables: (names) =>
        `add this server again with \`claude mcp add --scope user cli-agents ${names.map((name) => `-e ${name}=VALUE`).join(' ')} -- cli-agents mcp\``,
    },
    loadStopHook: async () => (await import('./stop-hook')).claudeStopHook,
    loadChecks: async () => (await import('./checks')).claudeChecks,
  },
  readsWith: 'files-and-git',
  takesRunner: true,
  addedTokens: 3800,
  idleSeconds: 360,
  promptLimit: { amount: MAX_PROMPT_BYTES, unit: 'byte' },
  signInHint: 'Sign in with `claude auth login`, or set a valid ANTHROPIC_API_KEY.',
  readsItself: (access) => (access === 'inherit' ? ['CLAUDE.md'] : []),
  abilities: () => ({ sessions: true, takesPrompt: true, seesImages: true, printsJson: false }),
};
