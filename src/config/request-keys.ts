// What a profile adds to a server's request.
import { toList } from '../core/options';
import { variablesIn } from '../transports/http/endpoint';
import type { ProfileSettings } from './schema';

export type KeyProblem = [key: string, message: string, hint: string];

export const REQUEST_KEYS = ['keyHeader', 'headers', 'body'] as const;

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const OWN_HEADER = /^(host|connection|content-(length|type)|transfer-encoding|accept-encoding|x-hermes-session-id)$/i;
const SECRET_NAME =
  /(^|[-_])(auth|authorization|cookie|password|secret|token|(api|access|subscription|virtual|functions)[-_]?key)$/i;
/** They carry the question, or would give the model tools, a history or several answers. */
const OWN_FIELDS = ['model', 'messages', 'input', 'instructions', 'stream', 'n', 'tools', 'previous_response_id'];
const REMOVABLE_FIELDS = ['store', 'stream_options'];

function* headerProblems({ keyHeader, headers = {}, keyEnv }: ProfileSettings): Generator<KeyProblem> {
  const names = Object.keys(headers).map((name): [string, string] => ['headers', name]);
  if (keyHeader !== undefined) names.push(['keyHeader', keyHeader]);
  for (const [key, name] of names) {
    if (!HEADER_NAME.test(name)) yield [key, 'has a header whose name is not valid', 'Give a name such as api-key.'];
    else if (OWN_HEADER.test(name)) yield [key, `sets the header ${name}, which is ours to set`, 'Leave it out.'];
  }
  for (const [name, value] of Object.entries(headers)) {
    if (!/^[ -~]*$/.test(String(value)))
      yield ['headers', `has a line break or a character beyond ASCII in the header ${name}`, 'Write it in ASCII.'];
    if ((SECRET_NAME.test(name) || /^bearer /i.test(String(value))) && variablesIn(String(value)).length === 0)
      yield [
        'headers',
        `has a secret in the header ${name}`,
        'Put it into a variable, list that in keyEnv, and write $NAME here, or name the header as keyHeader.',
      ];
  }
  const used = Object.values(headers).flatMap((value) => variablesIn(String(value)));
  const [, ...further] = toList(keyEnv);
  if (further.some((name) => !used.includes(name)))
    yield ['keyEnv', 'names several keys, and a server takes one', 'Name one variable, and others only for headers.'];
}

export function* requestProblems(settings: ProfileSettings): Generator<KeyProblem> {
  yield* headerProblems(settings);
  for (const [name, value] of Object.entries(settings.body ?? {})) {
    if (OWN_FIELDS.includes(name) || (REMOVABLE_FIELDS.includes(name) && value !== null))
      yield ['body', `sets the field ${name}, which is ours to set`, 'Leave it out.'];
    else if (SECRET_NAME.test(name) && typeof value === 'string' && !/^(eos|bos|stop|pad)_/.test(name))
      yield ['body', `has a secret in the field ${name}`, 'Put it into a variable, and name that as keyEnv.'];
  }
}
