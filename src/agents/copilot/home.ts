// No option turns off a user's hooks, or a trusted repository's. Both come from Copilot's home folder, so a guarded call
// gets a home of its own, with only the sign-in, the choice of model and the sessions.
import { join } from 'node:path';
import type { Place, SandboxNeeds } from '../../core/agent';
import type { JsonObject } from '../../core/json';
import { homeFolder } from '../../files/folders';
import type { Plan, PlanRequest } from '../../transports/process/program';
import { readBytes, readSettings } from '../guards/files';

export const TOKEN_VARIABLES = ['COPILOT_GITHUB_TOKEN', 'GH_TOKEN', 'GITHUB_TOKEN'];

const SESSIONS = 'session-state';
/** In the call's temporary folder, which is writable inside our sandbox too. */
const PRIVATE_HOME = 'tmp/copilot-home';

/** Both lists match older files too, whose names have underscores. */
const SIGN_IN = /^(last_?logged_?in_?user|logged_?in_?users|(copilot|auth)_?tokens)$/i;
const PREFERENCES =
  /^(model|(reasoning_?)?effort(_?level)?|(context|auto)_?tier|proxy_?(url|kerberos\w+)|store_?token_?plaintext)$/i;

export const copilotHome = (env: NodeJS.ProcessEnv): string => env.COPILOT_HOME || join(homeFolder(env), '.copilot');

const only = (names: RegExp, values: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(values).filter(([name]) => names.test(name)));

const readOwn = (env: NodeJS.ProcessEnv, name: string): JsonObject => readSettings(join(copilotHome(env), name));

export const savedSignIn = (env: NodeJS.ProcessEnv): JsonObject => only(SIGN_IN, readOwn(env, 'config.json'));

export function privateHome({ env, scratchDir }: PlanRequest): Pick<Plan, 'env' | 'files' | 'links'> {
  const preferences = only(PREFERENCES, { ...readOwn(env, 'config.json'), ...readOwn(env, 'settings.json') });
  const providers = readBytes(join(copilotHome(env), 'providers.json'));
  return {
    env: { COPILOT_HOME: join(scratchDir, PRIVATE_HOME) },
    files: {
      [`${PRIVATE_HOME}/config.json`]: JSON.stringify(savedSignIn(env)),
      [`${PRIVATE_HOME}/settings.json`]: JSON.stringify({
        ...preferences,
        disableAllHooks: true,
        memory: false,
        ide: { autoConnect: false },
      }),
      ...(providers && { [`${PRIVATE_HOME}/providers.json`]: providers }),
    },
    links: { [`${PRIVATE_HOME}/${SESSIONS}`]: join(copilotHome(env), SESSIONS) },
  };
}

export const copilotNeeds = ({ env }: Place): SandboxNeeds => ({
  state: {
    path: copilotHome(env),
    lasting: [SESSIONS],
    signIn: [],
    copied: ['config.json'],
    fresh: /^(logs|session-store\.db.*|.*\.lock)$/,
  },
  variables: [
    ...Object.keys(env).filter((name) => name.startsWith('COPILOT_')),
    // A token for all of GitHub goes in only if it is the sign-in.
    ...(env.COPILOT_PROVIDER_BASE_URL ? [] : TOKEN_VARIABLES.filter((name) => env[name]).slice(0, 1)),
  ],
});
