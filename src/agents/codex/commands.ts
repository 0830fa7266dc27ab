// The environment of the commands that Codex runs. Its own stays whole, since a sign-in may need any of it.
import { delimiter, join, resolve } from 'node:path';
import { asObject } from '../../core/json';
import { isWithheld } from '../../core/secrets';
import { homeFolder, realPathIfThere } from '../../files/folders';
import { listGitConfig } from '../../git/sync';
import { trustedFolders } from '../../process/which';
import { gitStandIn } from '../../sandbox/git-stand-in';
import { withoutForeignTokens } from '../../secrets/stores';
import type { Plan, PlanRequest } from '../../transports/process/program';
import { readText } from '../guards/files';
import type { Guard } from '../shared/arguments';
import { type CodexConfig, override } from './config';

/** In the call's scratch folder, and never writable: Codex also runs git outside its sandbox. */
export const GIT_FOLDER = 'git';

/** What decides how git sees the working tree, and holds no secret. */
const GIT_SETTINGS = /^(core\.(autocrlf|eol|quotepath)|user\.(name|email)|init\.defaultbranch|safe\.directory)$/;

const gitSetting = ([key, value]: [string, string]): string =>
  `[${key.replace('.', ']\n')} = "${value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`;

function usersGitConfig(request: PlanRequest): Map<string, string> {
  try {
    return listGitConfig(request);
  } catch {
    // A question need not fail because git would.
    return new Map();
  }
}

/** Stand-ins for git's files in the home folder. They may hold tokens, and git dies of one that it may not open. */
function homeFiles(request: PlanRequest): Plan['files'] {
  const { env, cwd, scratchDir } = request;
  const home = homeFolder(env);
  const config = usersGitConfig(request);
  const own = (key: string, name: string): string => {
    const usual = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'git', name);
    const path = resolve(cwd, config.get(key)?.replace(/^~(?=\/)/, () => home) ?? usual);
    // A repository's settings could name any file.
    return /ignore|exclude|attributes/i.test(realPathIfThere(path) ?? '') ? readText(path) : '';
  };
  const settings: [string, string][] = [
    ...[...config].filter(([key]) => GIT_SETTINGS.test(key)),
    ['core.excludesFile', join(scratchDir, GIT_FOLDER, 'ignore')],
    ['core.attributesFile', join(scratchDir, GIT_FOLDER, 'attributes')],
  ];
  return {
    [`${GIT_FOLDER}/config`]: settings.map(gitSetting).join(''),
    [`${GIT_FOLDER}/ignore`]: own('core.excludesfile', 'ignore'),
    [`${GIT_FOLDER}/attributes`]: own('core.attributesfile', 'attributes'),
  };
}

/** Tokens are emptied with `set`, which beats the rest of the user's policy and leaves it in force. */
function tokenBlanks({ env }: PlanRequest, { layers }: CodexConfig, signIn: string[]): Record<string, string> {
  const configured = layers.flatMap(({ values }) =>
    Object.entries(asObject(asObject(values.shell_environment_policy).set)),
  );
  const harmless = withoutForeignTokens(env, {});
  const tokens = [...Object.entries(env), ...configured].filter(
    ([name, value]) => isWithheld(name, String(value)) || signIn.includes(name) || (name in env && !(name in harmless)),
  );
  return Object.fromEntries(tokens.map(([name]) => [name, '']));
}

/** A link on the way to a tool, as version managers make them, is not itself readable. */
const withoutLinks = (env: NodeJS.ProcessEnv): string =>
  [...new Set(trustedFolders(env).map((folder) => realPathIfThere(folder) ?? folder))].join(delimiter);

/** `signIn` are the variables that its providers read. Without `denied`, all files can be read. */
export function guardCommands(
  request: PlanRequest,
  config: CodexConfig,
  signIn: string[],
  denied: string[] | undefined,
): Omit<Guard, 'warnings'> {
  const variables = tokenBlanks(request, config, signIn);
  const args = (): string[] => [
    ...override('shell_environment_policy.set', variables),
    // A login shell would take tokens from the user's profile or, without that, lose their PATH.
    ...override('allow_login_shell', false),
    ...override('features.shell_snapshot', false),
  ];
  if (!denied) return { args: args(), env: {}, files: {} };
  const folder = join(request.scratchDir, GIT_FOLDER);
  variables.GIT_CONFIG_GLOBAL = join(folder, 'config');
  const standIn = Object.entries(gitStandIn(denied, request, join(folder, 'bin')) ?? {});
  const PATH = [...(standIn.length > 0 ? [join(folder, 'bin')] : []), withoutLinks(request.env)].join(delimiter);
  return {
    args: args(),
    env: PATH === request.env.PATH ? {} : { PATH },
    files: {
      ...homeFiles(request),
      ...Object.fromEntries(standIn.map(([name, content]) => [`${GIT_FOLDER}/bin/${name}`, content])),
    },
  };
}
