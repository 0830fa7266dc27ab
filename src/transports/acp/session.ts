import { setTimeout as sleep } from 'node:timers/promises';
import { type ClientContext, methods } from '@agentclientprotocol/sdk';
import { Refusal, usageError } from '../../core/errors';
import { asArray, asObject, asString, type JsonObject } from '../../core/json';
import { oneLine } from '../../core/text';
import type { PlanRequest } from '../process/program';
import { acpFailure } from './failure';

/** An agent may go on replaying old turns after it has said that the session is loaded. */
const REPLAY_QUIET_MS = 250;

export async function quietFor(ms: number, quietMs: () => number): Promise<void> {
  while (quietMs() < ms) await sleep(ms - quietMs(), undefined, { ref: false });
}

export async function openSession(
  peer: ClientContext,
  capabilities: JsonObject,
  { cwd, sessionId }: PlanRequest,
  quietMs: () => number,
): Promise<JsonObject & { sessionId: string }> {
  const place = { cwd, mcpServers: [] };
  if (sessionId === null) return { ...(await peer.request(methods.agent.session.new, place)) };
  try {
    const session = await peer.request(
      asObject(capabilities.sessionCapabilities).resume ? 'session/resume' : 'session/load',
      { ...place, sessionId },
    );
    await quietFor(REPLAY_QUIET_MS, quietMs);
    return { ...asObject(session), sessionId };
  } catch (error) {
    const { code, message } = acpFailure(error);
    if (code === 'auth') throw error;
    throw new Refusal(
      'session_not_found',
      `it cannot continue the session ${sessionId}: ${message}`,
      'Ask afresh, with --from to pass on the earlier answer.',
    );
  }
}

const optionFor = (session: JsonObject, category: string): JsonObject | undefined =>
  asArray(session.configOptions)
    .map(asObject)
    .find((option) => option.category === category);

export function currentModel(session: JsonObject): string | undefined {
  const option = optionFor(session, 'model');
  return asString(choicesOf(option).find(({ value }) => value === option?.currentValue)?.name);
}

/** They may come in groups. */
const choicesOf = (option: JsonObject | undefined): JsonObject[] =>
  asArray(option?.options)
    .flatMap((entry) => asObject(entry).options ?? entry)
    .map(asObject);

/** Returns the session with its new options, or undefined if the agent has no such setting. */
export async function choose(
  peer: ClientContext,
  session: JsonObject,
  category: 'model' | 'thought_level',
  wanted: string,
): Promise<JsonObject | undefined> {
  const { sessionId } = session;
  const option = optionFor(session, category);
  if (!option) {
    // The protocol's earlier way.
    if (category !== 'model' || !session.models) return undefined;
    await peer.request('session/set_model', { sessionId, modelId: wanted });
    return session;
  }
  const choices = choicesOf(option);
  const choice = choices.find(({ value }) => value === wanted) ?? choices.find(({ name }) => name === wanted);
  if (!choice) {
    const names = choices.map(({ name, value }) => (/^[\w./:@-]+$/.test(String(value)) ? value : name));
    throw usageError(`it does not offer ${wanted}`, `It offers: ${oneLine(names.join(', '), 600)}.`);
  }
  return {
    ...session,
    ...asObject(
      await peer.request('session/set_config_option', { sessionId, configId: option.id, value: choice.value }),
    ),
  };
}
