import { join, resolve } from 'node:path';
import type { JsonObject } from '../../core/json';
import { homeFolder } from '../../files/folders';
import { readText } from '../guards/files';
import { parseToml } from '../guards/toml';

export interface Layer {
  path: string;
  text: string;
  /** Empty unless the text names something that we need. */
  values: JsonObject;
}

export interface CodexConfig {
  home: string;
  /** From weakest to strongest. A project's layer is never among them: the guard turns it off. */
  layers: Layer[];
  /** The one layer that beats the command line. */
  managed: Layer;
}

/** Spares most calls the parser. A key could also be spelled with an escape. */
const OF_INTEREST =
  /model_reasoning_summary|env_key|env_http_headers|shell_environment_policy|mcp_servers|permissions|developer_instructions|sandbox_mode|approval_policy|notify|hooks|connectors|memory_tool|imagegen|\\[uUx]/;

async function readLayer(path: string): Promise<Layer> {
  const text = readText(path);
  return { path, text, values: OF_INTEREST.test(text) ? await parseToml(path, text) : {} };
}

const findSystemFolder = (env: NodeJS.ProcessEnv): string =>
  process.platform === 'win32' ? join(env.PROGRAMDATA ?? 'C:\\ProgramData', 'OpenAI', 'Codex') : '/etc/codex';

export const codexHome = (env: NodeJS.ProcessEnv, cwd: string): string =>
  resolve(cwd, env.CODEX_HOME || join(homeFolder(env), '.codex'));

export const profilePath = (home: string, profile: string): string => join(home, `${profile}.config.toml`);

export async function readCodexConfig(
  env: NodeJS.ProcessEnv,
  cwd: string,
  systemFolder = findSystemFolder(env),
  profile?: string,
): Promise<CodexConfig> {
  const home = codexHome(env, cwd);
  const [system, user, managed] = await Promise.all([
    readLayer(join(systemFolder, 'config.toml')),
    readLayer(join(home, 'config.toml')),
    readLayer(join(process.platform === 'win32' ? home : systemFolder, 'managed_config.toml')),
  ]);
  const chosen = profile === undefined ? [] : [await readLayer(profilePath(home, profile))];
  return { home, layers: [system, user, ...chosen, managed], managed };
}

export const effectiveSetting = ({ layers }: CodexConfig, key: string): unknown =>
  layers.findLast(({ values }) => key in values)?.values[key];

export type TomlValue = string | number | boolean | string[] | { [key: string]: TomlValue };

/** On one line, as an argument must be. */
function inlineToml(value: TomlValue): string {
  if (typeof value === 'boolean' || typeof value === 'number') return String(value);
  if (typeof value === 'string') return JSON.stringify(value.toWellFormed()).replaceAll('\x7f', '\\u007f');
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(',')}]`;
  const pairs = Object.entries(value).map(([key, item]) => `${inlineToml(key)}=${inlineToml(item)}`);
  return `{${pairs.join(',')}}`;
}

export const override = (key: string, value: TomlValue): string[] => ['-c', `${key}=${inlineToml(value)}`];
