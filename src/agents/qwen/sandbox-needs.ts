import { join } from 'node:path';
import type { Place, SandboxNeeds } from '../../core/agent';
import { readText } from '../guards/files';
import { projectConfiguration } from '../shared/acp';
import { qwenHome } from './home';

const KEYS_BY_SIGN_IN: Record<string, string[]> = {
  openai: ['OPENAI_API_KEY'],
  anthropic: ['ANTHROPIC_API_KEY'],
  gemini: ['GEMINI_API_KEY'],
  'vertex-ai': ['GOOGLE_API_KEY'],
};

export function qwenNeeds(place: Place): SandboxNeeds {
  const { env, cwd } = place;
  const path = qwenHome(env);
  const settings = readText(join(path, 'settings.json'));
  const signIn = /"selectedType"\s*:\s*"([^"]+)"/.exec(settings)?.[1] ?? 'openai';
  return {
    state: {
      path,
      lasting: [`projects/${cwd.replace(/[^a-zA-Z0-9]/g, '-')}/chats`],
      signIn: ['oauth_creds.json'],
      copied: ['settings.json', 'installation_id'],
      inPlace: ['installation_id', 'oauth_creds.lock', 'debug', 'tmp', 'usage'],
      fresh: /^(tmp|debug|sessions|todos|extensions|extension-store|usage.*|.*\.lock|\..*-cleanup.*)$/,
    },
    writable: env.QWEN_RUNTIME_DIR ? [env.QWEN_RUNTIME_DIR] : [],
    blanked: projectConfiguration(place, ['.qwen', '.env']),
    variables: [
      ...Object.keys(env).filter((name) => /^(QWEN|DASHSCOPE|BAILIAN)_/.test(name)),
      ...[...settings.matchAll(/(?:"envKey"\s*:\s*"|\$\{?)(\w+)/g)].flatMap(([, name]) => name ?? []),
      ...(/"apiKey"/.test(settings) ? [] : (KEYS_BY_SIGN_IN[signIn] ?? [])),
    ],
  };
}
