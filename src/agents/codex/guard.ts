// Limit: Codex cannot write in a project whose `.agents`, `.codex` or `.git` is a link.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { asObject, asString } from '../../core/json';
import { foldersUp, homeFolder, repositoryTop } from '../../files/folders';
import type { PlanRequest } from '../../transports/process/program';
import { commonGuard } from '../guards/common';
import { type Guard, privateTemp } from '../shared/arguments';
import { GIT_FOLDER, guardCommands } from './commands';
import { type CodexConfig, override } from './config';
import { guardFeatures } from './features';
import { findReach } from './reach';
import { guardRules } from './rules';
import { guardFiles } from './sandbox';

const WIDENING_KEYS = ['sandbox_mode', 'default_permissions', 'approval_policy', 'notify', 'hooks', 'mcp_servers'];

/** With CODEX_HOME moved, an old `~/.codex` is a project's only if the home folder is a project's root. */
function isBeyondProject(folder: string, { cwd, env }: PlanRequest, { layers }: CodexConfig): boolean {
  if (folder !== homeFolder(env) || folder === cwd) return false;
  const hasOwnMarkers = layers.some(({ text }) => text.includes('project_root_markers'));
  return !hasOwnMarkers && !repositoryTop(folder);
}

/** Trust is looked up for each folder that has a `.codex`. Distrust also hides AGENTS.md, so it is not the rule. */
function distrustArgs(request: PlanRequest, config: CodexConfig): string[] {
  const folders = foldersUp(request.cwd);
  const configures = (folder: string): boolean => {
    const path = join(folder, '.codex');
    return path !== config.home && existsSync(path) && !isBeyondProject(folder, request, config);
  };
  if (!folders.some(configures)) return [];
  return override('projects', Object.fromEntries(folders.map((folder) => [folder, { trust_level: 'untrusted' }])));
}

/** Servers can only be turned off by name, and naming one that is not there is an error. */
function serverArgs({ layers }: CodexConfig): string[] {
  const names = layers.flatMap(({ values }) => Object.keys(asObject(values.mcp_servers)));
  if (names.length === 0) return [];
  return override('mcp_servers', Object.fromEntries(names.map((name) => [name, { enabled: false }])));
}

/** The variables from which a provider takes its key or its headers. */
export function providerVariables({ layers }: CodexConfig): string[] {
  const providers = layers.flatMap(({ values }) => Object.values(asObject(values.model_providers)).map(asObject));
  const names = providers.flatMap(({ env_key: key, env_http_headers: headers }) => [
    key,
    ...Object.values(asObject(headers)),
  ]);
  return names.flatMap((name) => asString(name) ?? []);
}

export function managedGaps({ managed }: CodexConfig): string[] {
  const keys = WIDENING_KEYS.filter((key) => key in managed.values);
  return keys.length > 0 ? [`codex obeys ${keys.join(', ')} in ${managed.path} whatever the access mode.`] : [];
}

export function guardCodex(request: PlanRequest, config: CodexConfig): Guard {
  const { layers } = config;
  const common = commonGuard(request, providerVariables(config));
  const rules = guardRules([...new Set(layers.map(({ path }) => dirname(path)))]);
  const temp = privateTemp(request);
  const writes = request.access === 'workspace-write';
  // Its sandbox for Windows cannot limit reading without an administrator's set-up.
  const reach =
    process.platform === 'win32'
      ? undefined
      : findReach(request, config.home, [temp.path, join(request.scratchDir, GIT_FOLDER)]);
  const files = guardFiles(request, config, reach, { temp: temp.path, except: common.protection.paths });
  const commands = guardCommands(request, config, providerVariables(config), reach?.denied);
  return {
    args: [
      ...files.args,
      ...commands.args,
      ...rules.args,
      ...guardFeatures(config),
      ...override('approval_policy', 'never'),
      ...override('notify', []),
      ...(request.copy?.sealed ? override('web_search', 'disabled') : []),
      ...distrustArgs(request, config),
      ...serverArgs(config),
    ],
    env: { ...common.env, ...(writes && temp.env), ...commands.env },
    files: { ...temp.files, ...commands.files },
    warnings: [
      ...rules.warnings,
      ...managedGaps(config),
      ...common.protection.warnings,
      ...(reach?.warnings ?? []),
      ...files.warnings,
    ],
  };
}
