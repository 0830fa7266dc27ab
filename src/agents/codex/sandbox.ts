import { usageError } from '../../core/errors';
import { asObject, asString } from '../../core/json';
import { count } from '../../core/text';
import { isAtOrInside } from '../../files/folders';
import type { PlanRequest } from '../../transports/process/program';
import { type Guard, MAX_ARGUMENT_BYTES } from '../shared/arguments';
import { type CodexConfig, effectiveSetting, override, type TomlValue } from './config';
import { withoutPatterns } from './patterns';
import type { Reach } from './reach';

const PROFILE = 'cli-agents-guard';

type Entries = Record<string, TomlValue>;

function denialsIn(filesystem: unknown): Entries {
  const entries = Object.entries(asObject(filesystem)).flatMap(([path, access]): [string, TomlValue][] => {
    if (access === 'deny' || access === 'none') return path === ':root' ? [] : [[path, access]];
    const nested = denialsIn(access);
    return Object.keys(nested).length > 0 ? [[path, nested]] : [];
  });
  return Object.fromEntries(entries);
}

function mergeEntries(earlier: Entries, later: Entries): Entries {
  const merged = { ...earlier };
  for (const [path, access] of Object.entries(later)) {
    const known = merged[path];
    merged[path] = typeof known === 'object' && typeof access === 'object' ? { ...known, ...access } : access;
  }
  return merged;
}

/** What the user's own permission profile, and those that it extends, keep the agent from reading. */
function userDenials(config: CodexConfig): Entries {
  let denials: Entries = {};
  const names = new Set([asString(effectiveSetting(config, 'default_permissions'))]);
  for (const name of names) {
    for (const { values } of config.layers) {
      const profile = asObject(asObject(values.permissions)[name ?? '']);
      names.add(asString(profile.extends));
      denials = mergeEntries(denials, denialsIn(profile.filesystem));
    }
  }
  return denials;
}

const each = (paths: string[], access: string): Record<string, string> =>
  Object.fromEntries(paths.map((path) => [path, access]));

/**
 * A permission profile, since `-s` lets everything be read, forgets the user's denials, and leaves the other agents'
 * folders writable. It names the working directory itself: a resumed session remembers further roots.
 */
export function guardFiles(
  request: PlanRequest,
  config: CodexConfig,
  reach: Reach | undefined,
  writable: { temp: string; except: string[] },
): Pick<Guard, 'args' | 'warnings'> {
  const { access, cwd } = request;
  const denials = userDenials(config);
  if (!reach && access === 'read-only' && Object.keys(denials).length === 0)
    return { args: ['-s', 'read-only'], warnings: [] };
  const { readable = [], denied = [] } = reach ?? {};
  // To keep a path from being written would otherwise open it for reading.
  const isOpen = (path: string): boolean =>
    !reach || (readable.some((top) => isAtOrInside(top, path)) && !denied.some((top) => isAtOrInside(top, path)));
  const rules = {
    ...each(readable, 'read'),
    ...(access === 'workspace-write' && {
      ...each([cwd, writable.temp, ...(request.copy?.runner ? [request.copy.runner.requests] : [])], 'write'),
      ...each(writable.except.filter(isOpen), 'read'),
    }),
    ...each(denied, 'deny'),
  };
  const { entries, warnings } = withoutPatterns(rules, request);
  const filesystem = { [reach ? ':minimal' : ':root']: 'read', ...mergeEntries(entries, denials) };
  const profile = override(`permissions.${PROFILE}`, { filesystem, network: { enabled: false } });
  if (Buffer.byteLength(profile.join('')) > MAX_ARGUMENT_BYTES)
    throw usageError(
      `There are ${count(denied.length, 'file')} to hide here, more than codex can be told of.`,
      'Name their folder with --hide, or with --reveal if they are test fixtures.',
    );
  const args = [
    // What a version without permission profiles falls back on.
    ...override('sandbox_mode', 'read-only'),
    ...override('default_permissions', PROFILE),
    ...profile,
  ];
  return { args, warnings };
}
