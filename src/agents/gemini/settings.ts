import { join, resolve } from 'node:path';
import { asArray, asObject, asString, type JsonObject } from '../../core/json';
import { homeFolder, realPathIfThere } from '../../files/folders';
import type { PlanRequest } from '../../transports/process/program';
import { filesIn, readSettings, readText } from '../guards/files';
import { isOwnHook } from '../shared/stop-hook';

export interface SettingsFile {
  path: string;
  values: JsonObject;
}

const SYSTEM_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/GeminiCli',
  win32: 'C:\\ProgramData\\gemini-cli',
};

const SYSTEM_FOLDER = SYSTEM_FOLDERS[process.platform] ?? '/etc/gemini-cli';

export const geminiHome = (env: NodeJS.ProcessEnv): string => env.GEMINI_CLI_HOME || homeFolder(env);

const userSettingsPath = (env: NodeJS.ProcessEnv): string => join(geminiHome(env), '.gemini', 'settings.json');

/** The user's and the organisation's, from weakest to strongest. */
export const readGeminiSettings = (env: NodeJS.ProcessEnv): SettingsFile[] =>
  [
    env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(SYSTEM_FOLDER, 'system-defaults.json'),
    userSettingsPath(env),
    env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(SYSTEM_FOLDER, 'settings.json'),
  ].map((path) => ({ path, values: readSettings(path) }));

/** A list of paths from all files, with variables filled in as Gemini CLI does. */
export const pathsIn = (files: SettingsFile[], key: string, env: NodeJS.ProcessEnv): string[] =>
  files
    .flatMap(({ values }) => asArray(values[key]))
    .flatMap((path) => asString(path) ?? [])
    .map((path) => path.replace(/\$(?:(\w+)|\{(\w+)\})/g, (whole, bare, braced) => env[bare ?? braced] ?? whole))
    .map((path) => path.replace(/^~(?=$|[\\/])/, () => geminiHome(env)));

/** The folders that the settings add to its workspace. */
export const includedFolders = (files: SettingsFile[], { env, cwd }: PlanRequest): string[] =>
  pathsIn(
    files.map(({ path, values }) => ({ path, values: asObject(values.context) })),
    'includeDirectories',
    env,
  ).flatMap((folder) => realPathIfThere(resolve(cwd, folder)) ?? []);

export const policyFilesIn = (paths: string[]): string[] =>
  paths.flatMap((path) => (path.endsWith('.toml') ? path : filesIn(path, '.toml')));

/** Our stop hook does nothing inside our own calls. */
function isOwnGroup(group: unknown): boolean {
  const hooks = asArray(asObject(group).hooks);
  return hooks.length > 0 && hooks.every((hook) => isOwnHook(hook, 'gemini'));
}

/** What the file makes Gemini CLI run by itself. */
export function programsIn({ values }: SettingsFile): string[] {
  const hasHooks = Object.values(asObject(values.hooks))
    .flatMap(asArray)
    .some((group) => !isOwnGroup(group));
  return [
    ...(hasHooks && asObject(values.hooksConfig).enabled !== false ? ['hooks'] : []),
    ...(asObject(values.tools).discoveryCommand ? ['tools.discoveryCommand'] : []),
  ];
}

function gapsIn(file: SettingsFile, { access, env }: PlanRequest): string[] {
  const { path, values } = file;
  const gaps = [
    // The private home leaves the user's own out.
    ...(path === userSettingsPath(env) ? [] : programsIn(file)).map((programs) => `runs the ${programs}`),
    access === 'workspace-write' &&
      asArray(asObject(values.context).includeDirectories).length > 0 &&
      'may edit the context.includeDirectories',
  ];
  return gaps.flatMap((gap) => (gap ? `gemini ${gap} in ${path}, and no option turns that off.` : []));
}

/** What applies whatever we pass. */
export function knownGaps(files: SettingsFile[], request: PlanRequest, systemFolder = SYSTEM_FOLDER): string[] {
  const policies = policyFilesIn([
    join(systemFolder, 'policies'),
    ...pathsIn(files, 'adminPolicyPaths', request.env),
  ]).filter((path) => /^[^#\n]*decision["']?\s*=\s*["']+allow/m.test(readText(path)));
  return [
    ...files.flatMap((file) => gapsIn(file, request)),
    ...policies.map((path) => `gemini obeys the allow rules in ${path} whatever the access mode.`),
  ];
}

/** The instruction files that it loads from a project. */
export function contextFileNames(env: NodeJS.ProcessEnv): string[] {
  const configured = readGeminiSettings(env).flatMap(({ values }) => [asObject(values.context).fileName].flat());
  return ['GEMINI.md', ...configured.flatMap((name) => asString(name) ?? [])];
}
