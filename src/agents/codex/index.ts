import { requireHoldable } from '../../sandbox/availability';
import { processTransport } from '../../transports/process';
import type { Program } from '../../transports/process/program';
import type { VendorManifest } from '../manifest';
import { installHint } from '../shared/install';
import { codexHome } from './config';
import { CodexDecoder } from './decoder';
import { nativeCodex } from './native';
import { refuseIfSandboxed } from './parent-sandbox';
import { planCodex } from './plan';
import { RELEASE } from './release';
import { checkSandbox } from './sandbox-check';
import { codexNeeds } from './sandbox-needs';

export const codexProgram: Program = {
  executable: () => 'codex',
  behindLauncher: nativeCodex,
  installHint: installHint(RELEASE),
  release: RELEASE,
  checkAccess(agent, _access, sandboxed) {
    if (sandboxed) requireHoldable(agent.profile, codex.footprint);
  },
  plan: planCodex,
  createDecoder: (emit, { variant, access, env, cwd }) =>
    new CodexDecoder(emit, variant === 'json', codexHome(env, cwd), access !== 'inherit'),
  checkMachine: checkSandbox,
};

export const codex: VendorManifest = {
  name: 'codex',
  profiles: {
    codex: { description: 'Codex, your default model' },
    'codex-json': { description: "Codex, printing Codex's own JSONL events", variant: 'json' },
    'codex-review': { description: "Codex's own review, of what the prompt names", variant: 'review' },
    'codex-review-uncommitted': {
      description: "Codex's own review of the uncommitted change; takes no prompt",
      variant: 'review-uncommitted',
    },
  },
  settings: {
    codexProfile: "One of Codex's own profiles, as its --profile takes it",
    localProvider: 'A local provider of Codex, such as ollama or lmstudio',
  },
  modelNames: /^(gpt-|o\d|codex-mini)/,
  otherNames: ['openai', 'chatgpt', 'gpt', 'codex-cli'],
  transport: processTransport(codexProgram),
  footprint: {
    keyVariables: ['OPENAI_API_KEY', 'CODEX_API_KEY', 'CODEX_ACCESS_TOKEN', 'AZURE_OPENAI_API_KEY'],
    protectedNames: ['.codex'],
    reservedNames: ['.codex'],
    stateFolders: (env, cwd) => [codexHome(env, cwd)],
    startsSeatbelt: true,
    sandboxNeeds: codexNeeds,
  },
  vendor: {
    release: RELEASE,
    skillsFolder: () => '~/.agents/skills',
    checkAsParent: refuseIfSandboxed,
    asHost: {
      clientName: /^codex/i,
      maxWaitSeconds: 50,
      passVariables: (names) =>
        `add \`env_vars = ${JSON.stringify(names)}\` under [mcp_servers.cli-agents] in ~/.codex/config.toml`,
    },
    loadStopHook: async () => (await import('./stop-hook')).codexStopHook,
    loadChecks: async () => (await import('./checks')).codexChecks,
  },
  readsWith: 'shell',
  takesRunner: true,
  addedTokens: 9200,
  idleSeconds: 600,
  promptLimit: { amount: 1_048_576, unit: 'character' },
  signInHint: 'Sign in with `codex login`, or set a valid CODEX_API_KEY.',
  abilities: ({ variant }) => ({
    sessions: !variant.startsWith('review'),
    takesPrompt: variant !== 'review-uncommitted',
    seesImages: !variant.startsWith('review'),
    printsJson: variant === 'json',
  }),
};
