import { setTimeout as sleep } from 'node:timers/promises';
import { type ClientContext, methods } from '@agentclientprotocol/sdk';
import { Refusal } from '../../core/errors';
import { formatDuration } from '../../core/format';
import { asArray, asObject, asString, type JsonObject } from '../../core/json';
import { oneLine } from '../../core/text';
import { acpFailure, asksToSignIn } from './failure';

/** A method that needs nobody takes a moment. One that waits for somebody never ends. */
const SIGN_IN_MS = 10_000;

/** The protocol has no word for "opens a browser", and its default type usually does. So these go by their ids. */
const USES_SAVED_SIGN_IN = /^(cached|saved|stored|existing)[._-]?(token|credentials?|login|auth)$/i;
const USES_KEY = /api[._-]?key/i;
const NEEDS_SOMEBODY = /oauth|browser|device|log[._-]?in|sign[._-]?in|sso/i;

const hasVariables = ({ vars, varName }: JsonObject, env: NodeJS.ProcessEnv): boolean =>
  (varName ? [{ name: varName }] : asArray(vars))
    .map(asObject)
    .every(({ name, optional }) => optional || env[String(name)]);

function needsNobody(method: JsonObject, env: NodeJS.ProcessEnv): boolean {
  const { id, type = 'agent', description, _meta: meta } = method;
  if (typeof id !== 'string' || asObject(meta)['terminal-auth']) return false;
  if (type === 'env_var') return hasVariables(method, env);
  if (type !== 'agent' || /browser/i.test(asString(description) ?? '')) return false;
  return USES_SAVED_SIGN_IN.test(id) || (USES_KEY.test(id) && !NEEDS_SOMEBODY.test(id));
}

/** The ids of the methods that we may send, the agent's own choice first. */
export function unattendedMethods({ authMethods, _meta: meta }: JsonObject, env: NodeJS.ProcessEnv): string[] {
  const isDefault = (id: string): number => Number(id === asObject(meta).defaultAuthMethodId);
  return asArray(authMethods)
    .map(asObject)
    .filter((method) => needsNobody(method, env))
    .map(({ id }) => String(id))
    .sort((a, b) => isDefault(b) - isDefault(a));
}

function describeMethod({ id, vars }: JsonObject): string {
  const names = asArray(vars).map((variable) => asObject(variable).name);
  return names.length > 0 ? `${id} (${names.join(', ')})` : String(id);
}

/** Opens a session, and signs in if the agent will not open one without. */
export async function signedIn<T>(
  open: () => Promise<T>,
  peer: Pick<ClientContext, 'request'>,
  greeting: JsonObject,
  env: NodeJS.ProcessEnv,
  limitMs = SIGN_IN_MS,
): Promise<T> {
  const offered = asArray(greeting.authMethods).map(asObject);
  const refusal = (message: string): Refusal =>
    new Refusal(
      'auth',
      message,
      `Run the agent yourself to sign in, or name its key's variable as keyEnv in the profile. It offers: ${oneLine(offered.map(describeMethod).join(', '), 300)}. We start none that may open a browser.`,
    );
  let problem: string;
  try {
    return await open();
  } catch (error) {
    if (!asksToSignIn(error) || offered.length === 0) throw error;
    problem = acpFailure(error).message;
  }
  for (const methodId of unattendedMethods(greeting, env)) {
    const outcome = await Promise.race([
      peer.request(methods.agent.authenticate, { methodId }).then(() => 'accepted' as const, acpFailure),
      sleep(limitMs, 'unanswered' as const, { ref: false }),
    ]);
    if (outcome === 'unanswered')
      throw refusal(`signing in with ${methodId} did not end within ${formatDuration(limitMs)}`);
    try {
      if (outcome === 'accepted') return await open();
      problem = `${methodId}: ${outcome.message}`;
    } catch (error) {
      if (!asksToSignIn(error)) throw error;
      problem = `${methodId}: ${acpFailure(error).message}`;
    }
  }
  throw refusal(problem);
}
