import { acpTransport } from '../../transports/acp';
import type { Manifest } from '../manifest';
import { ACP_DEFAULTS } from '../shared/acp';
import { openCodeFolders, PROJECT_NAMES } from './folders';

export const opencode: Manifest = {
  ...ACP_DEFAULTS,
  name: 'opencode',
  profiles: { opencode: { description: 'OpenCode, your default model, in our sandbox' } },
  transport: acpTransport({
    argv: (agent) => agent.command?.argv ?? ['opencode', 'acp'],
    installHint: 'Install it: npm install -g opencode-ai --allow-scripts=opencode-ai',
    plan: async (request) => ({ env: (await import('./settings')).openCodeEnv(request) }),
  }),
  footprint: {
    keyVariables: ['OPENCODE_API_KEY'],
    protectedNames: PROJECT_NAMES,
    reservedNames: ['.opencode'],
    stateFolders: (env) => Object.values(openCodeFolders(env)),
    sandboxNeeds: async (place) => (await import('./settings')).openCodeNeeds(place),
  },
  acp: { executable: 'opencode', loadChecks: async () => (await import('./checks')).openCodeChecks },
  signInHint:
    'Run `opencode auth login`. If its key is in a variable, name that as keyEnv in a profile that extends opencode.',
};
