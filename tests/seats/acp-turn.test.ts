import { RequestError } from '@agentclientprotocol/sdk';
import { describe, expect, test } from 'vitest';
import { Permissions } from '../../src/transports/acp/permissions';
import { reportedFailure } from '../../src/transports/acp/reported-failure';
import { signedIn, unattendedMethods } from '../../src/transports/acp/sign-in';

describe('signing in', () => {
  const attended = [
    ...['oauth-personal', 'cursor_login', 'grok.com', 'chatgpt', 'oauth-api-key'].map((id) => ({ id })),
    { id: 'api-key', type: 'terminal' },
    { id: 'own-api-key', description: 'Opens a browser to make a key' },
    { id: 'unset', type: 'env_var', vars: [{ name: 'UNSET' }] },
  ];

  test('uses only methods that need nobody, the default first', () => {
    const safe = [
      { id: 'gemini-api-key' },
      { id: 'set', type: 'env_var', vars: [{ name: 'KEY' }] },
      { id: 'cached_token' },
    ];
    const greeting = { authMethods: [...attended, ...safe], _meta: { defaultAuthMethodId: 'cached_token' } };
    expect(unattendedMethods(greeting, { KEY: 'k' })).toEqual(['cached_token', 'gemini-api-key', 'set']);
  });

  function agent(authMethods, authenticate) {
    const sent = [];
    let ready = false;
    const request = async (_, { methodId }) => {
      sent.push(methodId);
      await authenticate(methodId);
      ready = true;
    };
    const open = async () => (ready ? 'session' : Promise.reject(new RequestError(-32000, 'Authentication required')));
    return { sent, outcome: signedIn(open, { request }, { authMethods }, {}, 20) };
  }

  test('names the methods, and sends none, if each needs somebody', async () => {
    const { sent, outcome } = agent(attended, () => {});
    await expect(outcome).rejects.toMatchObject({ code: 'auth', hint: expect.stringMatching(/cursor_login.*UNSET/) });
    expect(sent).toEqual([]);
  });

  test('goes on to the next method after a refusal', async () => {
    const { outcome } = agent([{ id: 'cached_token' }, { id: 'xai.api_key' }], (id) => {
      if (id === 'cached_token') throw new RequestError(-32000, 'No token');
    });
    expect(await outcome).toBe('session');
  });

  test('gives up on one that never ends', async () => {
    await expect(agent([{ id: 'cached_token' }], () => new Promise(() => {})).outcome).rejects.toThrow('did not end');
  });
});

test.for([
  ['workspace-write', 'edit', undefined, true],
  ['read-only', 'edit', undefined, false],
  ['read-only', 'edit', 'read', false],
  ['read-only', 'read', 'other', true],
  ['workspace-write', 'fetch', undefined, false],
  ['read-only', undefined, undefined, true],
  ['inherit', undefined, undefined, false],
])('in %s, a call announced as %s and asked for as %s is allowed: %s', ([access, announced, kind, allowed]) => {
  const permissions = new Permissions(access);
  permissions.note({ sessionUpdate: 'tool_call', toolCallId: '1', title: 'The call', kind: announced });
  const options = ['allow_once', 'reject_once'].map((each) => ({ kind: each, optionId: each }));
  const { response, denied } = permissions.decide({ toolCall: { toolCallId: '1', kind }, options });
  expect([response.outcome.optionId, denied]).toEqual(
    allowed ? ['allow_once', undefined] : ['reject_once', 'The call'],
  );
});

test.for([
  [
    'Let me look.Ran into this error: status 401.\n\nPlease retry if you think this is a transient or recoverable error.',
    'auth',
  ],
  ['API call failed after 3 retries: HTTP 429: Too many requests', 'rate_limit'],
  ['HTTP 400: {"code":100001,"msg":"no such model"}', 'provider_error'],
  ['API key not valid. Please pass a valid API key.', 'auth'],
  ['Error: 429 rate limit exceeded', 'rate_limit'],
  ['Error: the sum subtracts.', undefined],
  ['HTTP 401: this means that the token has expired.', undefined],
  ['API call failed after 3 retries: that is the log line.\n\nRaise the limit in the client.', undefined],
  ['I ran the tests and ran into this error: status 401, invalid API key.', undefined],
  ['{"error": "none", "findings": []}', undefined],
])('the reply %j is a failure of the kind %s', ([text, code]) => {
  expect(reportedFailure(text)?.code).toBe(code);
});
