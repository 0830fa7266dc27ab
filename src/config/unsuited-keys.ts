import { findManifest } from '../agents';
import { hasUrlCredentials } from '../core/secrets';
import { agentSettings } from './profiles';
import { type KeyProblem, REQUEST_KEYS, requestProblems } from './request-keys';
import type { ProfileSettings } from './schema';

function* urlProblems(url: string | undefined): Generator<KeyProblem> {
  const example = 'Give its base address, such as "http://127.0.0.1:8080/v1".';
  if (url === undefined) yield ['api', 'has no url', example];
  else if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    yield ['url', 'has a url that is no http or https address', example];
  else if (hasUrlCredentials(url))
    yield ['url', 'has a key or a password in its url', 'Put the key into a variable, and name that as keyEnv.'];
}

/** Keys of a profile that do not fit what it runs. */
export function* unsuitedKeys(settings: ProfileSettings, provider: string): Generator<KeyProblem> {
  const { remote } = findManifest({ provider });
  const { access, api } = settings;
  if (access && remote === 'agent') {
    if (!Array.isArray(access))
      yield ['access', 'is a server, so its access is a list', 'Write "access: [read-only]".'];
  } else if (access && provider === 'command') {
    if (Array.isArray(access))
      yield ['access', 'is a command, so its access has arguments', 'Write "access: { read-only: [] }".'];
  } else if (access)
    yield [
      'access',
      'is no command or remote agent, so it cannot declare access',
      'Give --access on the command line.',
    ];
  if (!remote) {
    for (const key of REQUEST_KEYS)
      if (settings[key]) yield [key, `has ${key}, which only a server takes`, 'Leave it out.'];
    return;
  }
  const url = agentSettings(settings).find(([key]) => key === 'url')?.[1];
  if (api || url !== undefined) yield* urlProblems(url);
  yield* requestProblems(settings);
}
