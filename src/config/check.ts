import { MANIFESTS, VENDORS } from '../agents';
import { suggestion } from '../core/suggest';
import { normalName } from '../core/text';
import type { Config } from './config';
import {
  agentSettings,
  BUILT_IN_PROFILES,
  ownProvider,
  profileNames,
  splitList,
  splitRole,
  splitSpec,
} from './profiles';
import { isRoleFile, roleNames } from './roles';
import type { ConfigData, ProfileSettings } from './schema';
import { unsuitedKeys } from './unsuited-keys';

export interface Problem {
  /** The keys that lead to it. */
  path: PropertyKey[];
  message: string;
  hint: string;
}

function* unknownProfiles(config: Config, path: string[], specs: string[]): Generator<Problem> {
  const known = profileNames(config);
  for (const { roleName, spec } of specs.map(splitRole)) {
    const { name } = splitSpec(spec);
    if (roleName !== undefined && !roleNames(config).includes(roleName))
      yield { path, message: `unknown role "${roleName}".`, hint: suggestion(roleName, roleNames(config)) };
    if (!known.includes(name)) yield { path, message: `unknown profile "${name}".`, hint: suggestion(name, known) };
  }
}

/** The user's profiles from this one up, ending with a repeat if they form a cycle. */
function extendsChain(config: Config, name: string): string[] {
  const chain: string[] = [];
  const seen = new Set<string>();
  for (let next: string | undefined = name; next !== undefined && config.profiles.has(next); ) {
    const repeats = seen.has(next);
    seen.add(next);
    chain.push(next);
    const parent: string | undefined = config.profiles.get(next)?.extends;
    const above: string | undefined = parent && splitSpec(parent).name;
    next = repeats || (above === next && BUILT_IN_PROFILES.has(next)) ? undefined : above;
  }
  return chain;
}

const baseProvider = (settings: ProfileSettings): string | undefined =>
  ownProvider(settings) ?? BUILT_IN_PROFILES.get(splitSpec(settings.extends ?? '').name)?.provider;

/** A vendor's name always means its guarded executable. Other built-in names give way, since a user may have had them first. */
const isReserved = (name: string): boolean =>
  VENDORS.some(({ profiles, vendor }) => !vendor.standby && Object.hasOwn(profiles, name));

function* profileProblems(config: Config, written: string, settings: ProfileSettings): Generator<Problem> {
  const name = normalName(written);
  const at = (...keys: string[]): string[] => ['profiles', written, ...keys];
  const problem = (path: string[], message: string, hint: string): Problem => ({
    path,
    message: `the profile "${written}" ${message}.`,
    hint,
  });
  if (!/^[\p{L}\p{N}_][\p{L}\p{N}_.-]*$/u.test(name)) {
    yield problem(at(), 'has a name that cannot be used', 'Use letters, digits, ".", "_" and "-".');
  }
  if (isReserved(name) || config.profiles.get(name) !== settings) {
    yield problem(at(), 'has a name that is taken', `Choose another name, with "extends: ${name}".`);
  }
  if ([settings.extends, settings.command, settings.api, settings.acp].filter(Boolean).length !== 1) {
    yield problem(at(), 'needs either extends or command, or else api or acp', 'Give exactly one of the four.');
  }
  if (settings.extends) yield* unknownProfiles(config, at('extends'), [settings.extends]);
  const chain = extendsChain(config, name);
  if (new Set(chain).size < chain.length) {
    yield problem(at('extends'), `is in a cycle: ${chain.join(' → ')}`, 'Let one of them extend a built-in profile.');
  }

  const root = config.profiles.get(chain.at(-1) ?? name);
  const provider = root && baseProvider(root);
  if (provider)
    for (const [key, message, hint] of unsuitedKeys(settings, provider)) yield problem(at(key), message, hint);
  for (const [key] of agentSettings(settings)) {
    const owners = MANIFESTS.filter((manifest) => manifest.settings?.[key]).map((manifest) => manifest.name);
    if (provider && !owners.includes(provider))
      yield problem(
        at(key),
        `has ${key}, which ${provider} does not take`,
        `It is for ${owners.join(', ')}. Leave it out.`,
      );
  }
  const role = settings.systemprompt;
  if (role && !isRoleFile(role) && !roleNames(config).includes(normalName(role))) {
    yield { path: at('systemprompt'), message: `unknown role "${role}".`, hint: suggestion(role, roleNames(config)) };
  }
}

/** Finds what the shape of the file cannot show: names that lead nowhere, or in a circle. */
function* checkReferences(config: Config, written: [string, ProfileSettings][]): Generator<Problem> {
  for (const [name, settings] of written) yield* profileProblems(config, name, settings);
  for (const key of ['model', 'agents', 'synthesizeWith'] as const) {
    yield* unknownProfiles(config, ['defaults', key], splitList(config.defaults[key]));
  }
  yield* unknownProfiles(config, ['review', 'agents'], splitList(config.review?.agents));
}

/** The configuration that a well-shaped file stands for, and its first problem. */
export function assembleConfig(data: ConfigData, path: string): { config: Config; problem?: Problem } {
  const written = Object.entries(data.profiles ?? {});
  const profiles = new Map(written.map(([name, settings]) => [normalName(name), settings]));
  const config: Config = { ...data, path, exists: true, defaults: data.defaults ?? {}, profiles };
  const [problem] = checkReferences(config, written);
  return { config, problem };
}
