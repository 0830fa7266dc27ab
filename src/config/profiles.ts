import { dirname } from 'node:path';
import { findManifest, MANIFESTS } from '../agents';
import type { Agent } from '../core/agent';
import { usageError } from '../core/errors';
import { parseLimit } from '../core/numbers';
import { toList } from '../core/options';
import { ACCESS_MODES } from '../core/result';
import { nearest } from '../core/suggest';
import { normalName } from '../core/text';
import { resolvePath } from '../files/paths';
import type { ReadContext } from '../files/read';
import type { Config } from './config';
import { readRole } from './roles';
import type { ProfileSettings } from './schema';

const DEFAULT_TIMEOUT_MS = 1_800_000;

export interface Profile extends ProfileSettings {
  provider: string;
  variant: string;
}

export const BUILT_IN_PROFILES = new Map<string, Profile>(
  MANIFESTS.flatMap(({ name: provider, profiles }) =>
    Object.entries(profiles).map(([name, { description, model, variant = 'plain' }]): [string, Profile] => [
      name,
      { provider, variant, description, providerModel: model },
    ]),
  ),
);

export const profileNames = (config: Config): string[] => [
  ...new Set([...BUILT_IN_PROFILES.keys(), ...config.profiles.keys()]),
];

export const splitList = (value: string | string[] | undefined): string[] =>
  toList(value)
    .flatMap((item) => item.split(','))
    .map((item) => item.trim())
    .filter(Boolean);

/** `ROLE=PROFILE`. A model's name, after a colon, may have an equals sign of its own. */
export function splitRole(seat: string): { roleName?: string; spec: string } {
  const [, role, spec] = /^([^:=]*)=(.*)$/s.exec(seat) ?? [];
  return role === undefined || spec === undefined ? { spec: seat } : { roleName: normalName(role), spec };
}

/** `PROFILE:MODEL`, split at the first colon. */
export function splitSpec(spec: string): { name: string; model?: string } {
  const colon = spec.indexOf(':');
  return colon < 0
    ? { name: normalName(spec) }
    : { name: normalName(spec.slice(0, colon)), model: spec.slice(colon + 1).trim() };
}

/** The manifest of a profile that extends no other. */
export function ownProvider({ command, api, acp }: ProfileSettings): string | undefined {
  if (command) return 'command';
  if (!acp) return api;
  const program = String(acp[0]).replace(/^.*[\\/]|\.(exe|cmd)$/gi, '');
  return MANIFESTS.find((manifest) => manifest.acp?.executable === program)?.name ?? 'acp';
}

/** People name a model, or several agents, where a profile is wanted. */
function profileHint(name: string, config: Config): string {
  if (name.includes(','))
    return 'Name one agent here. Several go in --agents, as in `cli-agents panel --agents claude,codex`.';
  const choices = `Use one of: ${profileNames(config).join(', ')}.`;
  const known = MANIFESTS.find(({ otherNames }) => otherNames?.includes(name));
  if (known) return `Did you mean ${known.name}? ${choices}`;
  const model = name.slice(name.lastIndexOf('/') + 1);
  const aliased = [...BUILT_IN_PROFILES].find(
    ([, { providerModel }]) => providerModel && model.startsWith(providerModel),
  );
  if (aliased) return `Did you mean ${aliased[0]}? Another model is named as ${aliased[1].provider}:MODEL.`;
  const vendor = MANIFESTS.find(({ modelNames }) => modelNames?.test(model));
  if (vendor) return `Did you mean ${vendor.name}:${model}? A model's name goes after its agent's.`;
  const meant = nearest(name, profileNames(config));
  return meant ? `Did you mean ${meant}? ${choices}` : choices;
}

/** A profile with all that it inherits. */
export function findProfile(spec: string, config: Config): Profile {
  const { name, model } = splitSpec(spec);
  const own = config.profiles.get(name);
  const provider = own && ownProvider(own);
  const base: Profile | undefined = provider
    ? { provider, variant: 'plain' }
    : own?.extends
      ? // One that has a built-in's name can still extend it.
        findProfile(own.extends, splitSpec(own.extends).name === name ? { ...config, profiles: new Map() } : config)
      : BUILT_IN_PROFILES.get(name);
  if (!base) throw usageError(`There is no profile "${name}".`, profileHint(name, config));
  return { ...base, ...own, ...(model !== undefined && { providerModel: model }) };
}

export function profileCommand(profile: Profile, config: Config): Agent['command'] {
  const command = profile.command ?? profile.acp;
  if (!command) return null;
  const access = Array.isArray(profile.access) ? {} : profile.access;
  const [program = '', ...args] = command.map(String);
  const declared = ACCESS_MODES.flatMap((mode) => (access?.[mode] ? [[mode, access[mode].map(String)] as const] : []));
  // A relative path means beside the configuration, never in the code under review.
  const executable = /[\\/]/.test(program) ? resolvePath(program, dirname(config.path)) : program;
  return { argv: [executable, ...args], access: Object.fromEntries(declared) };
}

/** These values end up in a vendor's arguments, where none may pass for an option. */
export function checkWord(what: string, value: string): string {
  if (/^[^\s\p{C}-][^\s\p{C}]{0,511}$/u.test(value.trim())) return value.trim();
  throw usageError(`"${value}" cannot be ${what}.`, 'Give one word that does not start with "-".');
}

/** What the profile says under the keys that some manifest declares. */
export const agentSettings = (profile: ProfileSettings): [key: string, value: string][] =>
  Object.entries(profile).flatMap(([key, value]) =>
    typeof value === 'string' && MANIFESTS.some(({ settings = {} }) => Object.hasOwn(settings, key))
      ? [[key, value.trim()]]
      : [],
  );

/** Without its role, which may have to be read from a file. */
export function toAgent(name: string, profile: Profile, config: Config): Agent {
  const { provider, variant, providerModel, effort } = profile;
  const settings = agentSettings(profile);
  const limit = (key: 'timeout' | 'idleTimeout'): number | undefined =>
    parseLimit(key, profile[key]) ?? parseLimit(key, config.defaults[key]);
  return {
    profile: name,
    provider,
    variant,
    model: providerModel === undefined ? null : checkWord("a model's name", providerModel),
    effort: effort === undefined ? null : checkWord('an effort', normalName(effort)),
    role: null,
    timeoutMs: limit('timeout') ?? DEFAULT_TIMEOUT_MS,
    idleTimeoutMs: limit('idleTimeout') ?? findManifest(profile).idleSeconds * 1000,
    command: profileCommand(profile, config),
    ...((profile.sandbox || findManifest(profile).alwaysSandboxed) && { sandbox: true }),
    ...(Array.isArray(profile.access) && { declaredAccess: profile.access }),
    ...(profile.writable && {
      writable: toList(profile.writable).map((path) => resolvePath(path, dirname(config.path))),
    }),
    ...(profile.keyEnv && { keyEnv: toList(profile.keyEnv) }),
    ...(profile.keyHeader && { keyHeader: profile.keyHeader }),
    ...(profile.headers && {
      headers: Object.fromEntries(Object.entries(profile.headers).map(([key, value]) => [key, String(value)])),
    }),
    ...(profile.body && { body: profile.body }),
    ...(profile.contextTokens && { contextTokens: profile.contextTokens }),
    ...(settings.length > 0 && { settings: Object.fromEntries(settings) }),
  };
}

export async function resolveAgent(spec: string, config: Config, context: ReadContext): Promise<Agent> {
  const profile = findProfile(spec, config);
  const agent = toAgent(splitSpec(spec).name, profile, config);
  if (profile.systemprompt === undefined) return agent;
  return { ...agent, role: await readRole(profile.systemprompt, config, context, dirname(config.path)) };
}
