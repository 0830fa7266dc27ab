import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { sha256 } from '../../core/digest';
import { asObject, asString, type JsonObject, parseJson } from '../../core/json';
import type { HookEntry, StopHook } from '../shared/stop-hook';
import { codexHome, effectiveSetting, readCodexConfig } from './config';

/** Codex keeps each approval under the entry's place, as a hash of the entry with its keys in order. */
function isTrusted({ event, place, command, timeout }: HookEntry, approvals: [string, unknown][]): boolean {
  const name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
  const entry = { event_name: name, hooks: [{ async: false, command, timeout, type: 'command' }] };
  const hash = `sha256:${sha256(JSON.stringify(entry))}`;
  return approvals.some(([key, value]) => {
    const { trusted_hash, enabled } = asObject(value);
    return key.endsWith(`hooks.json:${name}:${place.join(':')}`) && trusted_hash === hash && enabled !== false;
  });
}

/** Codex cuts the plan out of the message that it gives a hook, so only its transcript has it. */
async function planOfTurn({ transcript_path, turn_id }: JsonObject): Promise<string | undefined> {
  const path = asString(transcript_path);
  if (!path) return undefined;
  let plan: string | undefined;
  for await (const line of createInterface({ input: createReadStream(path) })) {
    if (!line.includes('"Plan"')) continue;
    const payload = asObject(asObject(parseJson(line)).payload);
    const { type, text } = asObject(payload.item);
    if (type === 'Plan' && payload.turn_id === turn_id) plan = asString(text);
  }
  return plan;
}

export const codexStopHook: StopHook = {
  settingsFile: (env) => join(codexHome(env, '.'), 'hooks.json'),
  allowsComments: false,
  events: { request: 'UserPromptSubmit', stop: 'Stop', end: 'SessionEnd' },
  timeoutUnitMs: 1000,
  requestField: 'turn_id',
  plans: { read: planOfTurn },
  // That approval is Codex's own guard, so it is the user's to give.
  async obstacle(_, entries, env) {
    const config = await readCodexConfig(env, '.');
    if (asObject(effectiveSetting(config, 'features')).hooks === false)
      return "It will not run until you take `hooks = false` out of [features] in Codex's config.toml.";
    const approvals = config.layers.flatMap(({ values }) => Object.entries(asObject(asObject(values.hooks).state)));
    return entries.every((entry) => isTrusted(entry, approvals))
      ? undefined
      : 'Codex skips a new or changed hook until you trust it. Start codex, and trust its entries in /hooks.';
  },
};
