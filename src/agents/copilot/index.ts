import { processTransport } from '../../transports/process';
import type { Program } from '../../transports/process/program';
import type { VendorManifest } from '../manifest';
import { installHint } from '../shared/install';
import { CopilotDecoder } from './decoder';
import { copilotHome, copilotNeeds } from './home';
import { planCopilot, SIGN_IN_HINT } from './plan';
import { RELEASE } from './release';
import { readModelCalls } from './telemetry';

export const copilotProgram: Program = {
  executable: () => 'copilot',
  installHint: installHint(RELEASE),
  release: RELEASE,
  plan: planCopilot,
  async checkMachine({ sandboxed, probe }) {
    // Its first start unpacks it into a cache, which it cannot write from inside.
    if (sandboxed) await probe?.(['--version']);
  },
  createDecoder: (emit, { env }) => new CopilotDecoder(emit, () => readModelCalls(env)),
};

export const copilot: VendorManifest = {
  name: 'copilot',
  profiles: { copilot: { description: 'GitHub Copilot CLI, your default model' } },
  transport: processTransport(copilotProgram),
  footprint: {
    keyVariables: ['COPILOT_GITHUB_TOKEN', 'COPILOT_PROVIDER_API_KEY', 'COPILOT_PROVIDER_BEARER_TOKEN'],
    protectedNames: ['.copilot'],
    reservedNames: ['.copilot'],
    stateFolders: (env) => [copilotHome(env)],
    sandboxNeeds: copilotNeeds,
  },
  vendor: {
    release: RELEASE,
    standby: true,
    skillsFolder: () => '~/.agents/skills',
    loadChecks: async () => (await import('./checks')).copilotChecks,
  },
  readsWith: 'files',
  addedTokens: 2400,
  idleSeconds: 360,
  promptLimit: { amount: 3 * 1024 * 1024, unit: 'byte' },
  signInHint: SIGN_IN_HINT,
  abilities: () => ({ sessions: true, takesPrompt: true, seesImages: true, printsJson: false }),
};
