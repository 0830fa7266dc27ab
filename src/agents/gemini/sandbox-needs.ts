import { join } from 'node:path';
import type { Place, SandboxNeeds } from '../../core/agent';
import { variablesNamedIn } from '../guards/common';
import { homeVariables } from './dotenv';
import { projectName } from './sessions';
import { geminiHome, readGeminiSettings } from './settings';

export function geminiNeeds({ env, cwd }: Place): SandboxNeeds {
  const home = geminiHome(env);
  const path = join(home, '.gemini');
  const project = `tmp/${projectName(home, cwd)}`;
  const settings = readGeminiSettings(env).map(({ values }) => ({ ...values, mcpServers: null }));
  const variables = { ...homeVariables(home), ...env };
  const usesCloud =
    variables.GOOGLE_GENAI_USE_VERTEXAI ||
    variables.GOOGLE_GENAI_USE_GCA ||
    variables.GEMINI_CLI_USE_COMPUTE_ADC ||
    /"selectedType":"(vertex|compute|cloud)/.test(JSON.stringify(settings));
  return {
    state: {
      path,
      lasting: [`${project}/chats`],
      signIn: ['oauth_creds.json', 'google_accounts.json', 'gemini-credentials.json'],
      copied: ['projects.json', 'installation_id', 'state.json', `${project}/.project_root`],
      fresh: /^(history|.*\.lock)$/,
    },
    seeds: { [join(path, project, '.project_root')]: cwd },
    clouds: usesCloud ? ['google'] : [],
    variables: [
      ...Object.keys(variables).filter((name) => /^(GEMINI_|GOOGLE_(API_KEY|CLOUD_|GEMINI_|VERTEX_))/.test(name)),
      ...settings.flatMap(variablesNamedIn),
    ],
  };
}
