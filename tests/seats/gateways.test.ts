import { describe, expect, test } from 'vitest';
import { parseConfig } from '../../src/config/parse-config';
import { cutPromptFailure } from '../../src/transports/http/cut-prompt';
import { statusFailure, streamFailure } from '../../src/transports/http/failures';
import { isOutOfCredit } from '../../src/transports/limits';
import { json } from '../support/fake';
import { answer, DONE, finish, KEY, refuse, say, seatWorld, stream } from './server';

const CODE = Array.from({ length: 1000 }, (_, n) => `export const value${n} = compute(${n});\n`).join('');
const counted = (prompt_tokens) => stream(say('yes'), finish(), { usage: { prompt_tokens } }, DONE);

describe('a cut prompt', () => {
  test.for([
    ['a fraction', CODE, 1500, 0, true],
    ['a full context, near the size of the prompt', CODE.slice(0, 22_000), 4096, 0, true],
    ['half a context, read again from the cache', CODE.slice(0, 13_000), 2050, 2049, true],
    ['all of it', CODE, 9000, 0, false],
    ['cached tokens that are counted apart', CODE, 1024, 9000, false],
    ['a placeholder', CODE, 100, 0, false],
    ['white space and rulers', `${' '.repeat(80)}${'='.repeat(80)}\n`.repeat(500), 1500, 0, false],
    ['long words', 'internationalization '.repeat(3000), 3000, 0, false],
  ])('%s', ([, prompt, tokens, cached, isCut]) => {
    const failure = cutPromptFailure({ agent: {}, instructions: '', prompt }, { tokens, cached });
    expect(failure?.code).toBe(isCut ? 'too_large' : undefined);
  });

  test.concurrent.for([
    ['api: chat, providerModel: m', { code: 1, error: { code: 'too_large' }, calls: [{ text: 'yes' }] }],
    ['api: hermes, access: [read-only]', { code: 0 }],
  ])('with %s', async ([keys, wanted]) => {
    const { ask } = await seatWorld(counted(4096), keys);
    expect(await ask(CODE)).toMatchObject(wanted);
  });
});

describe.concurrent("a profile's request", () => {
  test('has its headers and fields, and no secret is saved', async () => {
    const { ask, requests, world } = await seatWorld(
      refuse(400, `${KEY} and second-4712 are wrong`),
      'api: chat, providerModel: m, keyHeader: Api-Key, headers: { X-Team: 7, Gate-Auth: Bearer $GATE }, body: { top_k: 2, stream_options: null }',
      '[SEAT, GATE]',
    );
    world.env.GATE = 'second-4712';
    const result = await ask();
    const [{ headers, body }] = requests;
    expect(headers).toMatchObject({ 'api-key': KEY, 'x-team': '7', 'gate-auth': 'Bearer second-4712' });
    expect([headers.authorization, body.top_k, body.stream_options]).toEqual([undefined, 2, undefined]);
    expect(result.error.message).toContain('are wrong');
    expect(JSON.stringify(result)).not.toMatch(/4711|4712/);
  });

  test.for([
    ['headers: { x-api-key: abc }', /secret in the header/],
    ['headers: { "a b": c }', /not valid/],
    ['body: { api_key: abc }', /secret in the field/],
    ['body: { tools: [] }', /ours to set/],
  ])('cannot have %s', ([keys, cause]) => {
    expect(() =>
      parseConfig(`profiles: { a: { api: chat, url: "http://127.0.0.1", ${keys} } }`, 'config.yaml'),
    ).toThrow(cause);
  });

  test('sends no variable that keyEnv does not list', async () => {
    const { ask, requests } = await seatWorld(answer('yes'), 'api: chat, providerModel: m, headers: { x-a: $HOME }');
    expect([(await ask()).error.hint, requests]).toEqual([expect.stringContaining('keyEnv'), []]);
  });
});

describe.concurrent('a refusal', () => {
  test.for([
    ['Incorrect API key provided', 'auth'],
    ['prompt is too long', 'too_large'],
    ['response_format is not supported', 'provider_error'],
  ])('behind a gateway: %s', ([message, code]) => {
    const error = { message: 'Provider returned error', metadata: { raw: JSON.stringify({ error: { message } }) } };
    for (const failure of [statusFailure({}, 400, JSON.stringify({ error })), streamFailure({ error })])
      expect(failure).toMatchObject({ code, message: expect.stringContaining(message) });
  });

  const QUOTA = 'You exceeded your current quota, please check your plan and billing details.';
  test.for([
    [`${QUOTA} Requests per minute. Please retry in 0.1s.`, 0, false],
    [`${QUOTA} Requests per day. Please retry in 0.1s.`, 1, true],
  ])('%s', async ([message, code, isEmpty]) => {
    const { ask } = await seatWorld((response, _, n) => (n === 1 ? refuse(429, message) : answer('yes'))(response));
    expect([(await ask()).code, isOutOfCredit(message)]).toEqual([code, isEmpty]);
  });

  test('of the system role moves the instructions into the message', async () => {
    const { ask, requests } = await seatWorld((response, { body }) =>
      (body.messages[0].role === 'system' ? refuse(500, 'System role not supported') : answer('yes'))(response),
    );
    expect(await ask()).toMatchObject({ code: 0, answer: 'yes' });
    const [system, user] = requests[0].body.messages;
    expect(requests[1].body.messages).toEqual([{ role: 'user', content: `${system.content}\n\n${user.content}` }]);
  });
});

test.concurrent.for([
  'event: message\ndata: {"choi\n\n',
  'ces":[{"delta":{"content":"not "}}]}\n\n',
  say({ text: 'not ' }),
])('a damaged event fails the call (%#)', async (damaged) => {
  const { ask } = await seatWorld(stream(say('It is '), damaged, say('safe'), finish(), DONE));
  expect((await ask()).error.code).toBe('invalid_output');
});

test.concurrent('the last event of Responses mends a lost one', async () => {
  const output = [{ type: 'message', content: [{ type: 'output_text', text: 'It is not safe' }] }];
  const { ask } = await seatWorld(
    stream(
      { type: 'response.output_text.delta', delta: 'It is safe' },
      { type: 'response.completed', response: { output } },
    ),
    'api: responses, providerModel: m',
  );
  expect((await ask()).answer).toBe('It is not safe');
});

test.concurrent.for([
  ['m:latest', false],
  ['m:7b', true],
])('doctor, when the server lists %s', async ([id, remarks]) => {
  const { world } = await seatWorld((response) => response.end(JSON.stringify({ data: [{ id }] })));
  expect(JSON.stringify(await json(world, ['doctor'])).includes('does not list')).toBe(remarks);
});
