import { join } from 'node:path';
import type { Place, SandboxNeeds } from '../../core/agent';
import { variablesNamedIn } from '../guards/common';
import { homeVariables } from './dotenv';
import { projectName } from './sessions';
import { geminiHome, readGeminiSettings } from './settings';

export function geminiNeeds({ env, cwd }: Place): SandboxNeeds {
  const home = geminiHome(env);
  const path = join(home, '.gemini');
  const name = projectName(home, cwd);
  const project = `tmp/${name}`;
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
      inPlace: ['projects.json', 'installation_id', `${project}/logs`, `${project}/tool-outputs`],
      fresh: /^(history|.*\.lock)$/,
    },
    seeds: {
      [join(path, project, '.project_root')]: cwd,
      // It insists on this one too, and on macOS has no private folder to make it in.
      ...(process.platform === 'darwin' && { [join(path, 'history', name, '.project_root')]: cwd }),
    },
    clouds: usesCloud ? ['google'] : [],
    variables: [
      ...Object.keys(variables).filter((each) => /^(GEMINI_|GOOGLE_(API_KEY|CLOUD_|GEMINI_|VERTEX_))/.test(each)),
      ...settings.flatMap(variablesNamedIn),
    ],
  };
}
