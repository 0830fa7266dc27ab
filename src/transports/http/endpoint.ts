import type { Agent } from '../../core/agent';
import { Refusal, usageError } from '../../core/errors';

/** People paste the whole address of an endpoint as often as its base. */
export function endpoint({ settings }: Agent, path: string): URL {
  const url = new URL(settings?.url ?? '');
  url.pathname = `${url.pathname.replace(/(\/chat\/completions|\/responses)?\/*$/, '')}/${path}`;
  return url;
}

export const isLoopback = ({ hostname }: URL): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

function readVariable(name: string, { profile }: Agent): string {
  const key = process.env[name]?.trim();
  if (!key)
    throw new Refusal('auth', `${name} is not set, and ${profile} takes its key from it.`, `Export ${name}.`, {
      variable: name,
    });
  if (/^[ -~]+$/.test(key)) return key;
  throw usageError(`${name} has a line break or another character that no key has.`, 'Copy the key into it again.');
}

export const readKeys = (agent: Agent): string[] => (agent.keyEnv ?? []).map((name) => readVariable(name, agent));

const VARIABLE = /\$\{?([A-Za-z_]\w*)\}?/g;

export const variablesIn = (header: string): string[] =>
  [...header.matchAll(VARIABLE)].flatMap(([, name]) => name ?? []);

/** Only a variable of keyEnv is masked, and kept from other seats, so no other may be sent. */
export function profileHeaders(agent: Agent): Record<string, string> {
  const { keyEnv = [], keyHeader, headers = {}, profile } = agent;
  const filled = Object.entries(headers).map(([header, value]): [string, string] => [
    header.toLowerCase(),
    value.replace(VARIABLE, (_, name: string) => {
      if (keyEnv.includes(name)) return readVariable(name, agent);
      throw usageError(`The header ${header} of ${profile} uses ${name}.`, `List ${name} in the profile's keyEnv.`);
    }),
  ]);
  const [key] = readKeys(agent);
  if (keyHeader && !key)
    throw usageError(`The profile ${profile} has a keyHeader and no key.`, 'Name its variable as keyEnv.');
  const isPlaced = Object.values(headers).some((value) => variablesIn(value).includes(keyEnv[0] ?? ''));
  if (key && keyHeader) filled.unshift([keyHeader.toLowerCase(), key]);
  else if (key && !isPlaced) filled.unshift(['authorization', `Bearer ${key}`]);
  return Object.fromEntries(filled);
}

export function keyWarnings(agent: Agent): string[] {
  const url = endpoint(agent, '');
  if (!agent.keyEnv?.length || url.protocol === 'https:' || isLoopback(url)) return [];
  return [`The key of ${agent.profile} goes to ${url.host} over plain HTTP, where others can read it. Use https.`];
}
