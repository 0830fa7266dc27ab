import { join } from 'node:path';
import { processTransport } from '../../transports/process';
import type { Program } from '../../transports/process/program';
import type { VendorManifest } from '../manifest';
import { installHint } from '../shared/install';
import { GeminiDecoder } from './decoder';
import { planGemini } from './plan';
import { RELEASE } from './release';
import { keptRepliesIn } from './restarts';
import { geminiNeeds } from './sandbox-needs';
import { contextFileNames, geminiHome } from './settings';
import { SIGN_IN_HINT } from './sign-in';
import { Telemetry } from './telemetry';

export const geminiProgram: Program = {
  executable: () => 'gemini',
  installHint: installHint(RELEASE),
  release: RELEASE,
  plan: planGemini,
  createDecoder: (emit, { variant, cwd, env }) =>
    new GeminiDecoder(emit, variant === 'json', keptRepliesIn(geminiHome(env), cwd), new Telemetry(env)),
  // HTTP errors exit with the status modulo 256.
  exitCodes: { 41: 'auth', [401 % 256]: 'auth', [402 % 256]: 'rate_limit', [429 % 256]: 'rate_limit' },
};

export const gemini: VendorManifest = {
  name: 'gemini',
  profiles: {
    gemini: { description: 'Gemini CLI, your default model' },
    'gemini-json': { description: 'Gemini CLI, printing {session_id, response, stats}', variant: 'json' },
  },
  modelNames: /^(gemini-\d|(gemini-)?(pro|flash)\b)/,
  otherNames: ['google', 'gemini-cli'],
  transport: processTransport(geminiProgram),
  footprint: {
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_CLOUD_ACCESS_TOKEN'],
    protectedNames: ['.gemini'],
    reservedNames: ['.gemini'],
    stateFolders: (env) => [join(geminiHome(env), '.gemini')],
    sandboxNeeds: geminiNeeds,
  },
  vendor: {
    release: RELEASE,
    skillsFolder: (env) => `${env.GEMINI_CLI_HOME || '~'}/.agents/skills`,
    asHost: {
      clientName: /^gemini-cli/i,
      maxWaitSeconds: 540,
      passVariables: (names) =>
        `add \`"env": ${JSON.stringify(Object.fromEntries(names.map((name) => [name, `$${name}`])))}\` to this server's entry in ~/.gemini/settings.json`,
    },
    loadStopHook: async () => (await import('./stop-hook')).geminiStopHook,
    loadChecks: async () => (await import('./checks')).geminiChecks,
  },
  readsWith: 'files',
  addedTokens: 7500,
  idleSeconds: 360,
  // Above about 4 MB it calls no model and reports success.
  promptLimit: { amount: 3 * 1024 * 1024, unit: 'byte' },
  signInHint: SIGN_IN_HINT,
  readsItself: () => contextFileNames(process.env),
  abilities: ({ variant }) => ({ sessions: true, takesPrompt: true, seesImages: true, printsJson: variant === 'json' }),
};
