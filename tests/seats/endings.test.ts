import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { ThinkingFilter } from '../../src/transports/http/thinking';
import { json } from '../support/fake';
import { answer, begin, DONE, delta, events, finish, refuse, say, seatWorld, stream, USAGE } from './server';

const RESPONSES = 'api: responses, providerModel: m';
const piece = (text, output_index = 0) => ({ type: 'response.output_text.delta', output_index, delta: text });
const ended = (how, response = {}) => ({ type: `response.${how}`, response });
const message = (text, more = {}) => ({ type: 'message', content: [{ type: 'output_text', text }], ...more });
const dropped =
  (...all) =>
  async (response) => {
    begin(response, ...all);
    await sleep(100);
    response.destroy();
  };
const body = (text) => (response) => response.end(text);

describe.concurrent('a whole answer', () => {
  test.for([
    ['without [DONE] or a last blank line', stream(say('café'), events(finish()).trimEnd())],
    [
      'with CRLF, comments and a byte order mark',
      stream(`\ufeff${events(say('café'), ': hm\n\n', finish()).replaceAll('\n', '\r\n')}`),
    ],
    ['on a connection that stays open', (response) => begin(response, say('café'), finish())],
    ['on a connection that is cut after it', dropped(say('café'), finish())],
    [
      'from a server that does not stream',
      body(JSON.stringify({ choices: [{ message: { content: 'café' }, finish_reason: 'stop' }] })),
    ],
    [
      'after reasoning in a field',
      stream(delta({ reasoning_content: 'hm' }), delta({ reasoning: 'hm' }), say('café'), finish()),
    ],
    [
      'after reasoning in a part',
      stream(
        say([
          { type: 'thinking', text: 'hm' },
          { type: 'text', text: 'café' },
        ]),
        finish(),
      ),
    ],
    ['after reasoning in tags', stream(say('<thi'), say('nk>hm</th'), say('ink>\n\ncafé'), finish())],

    [
      'byte by byte',
      async (response) => {
        begin(response);
        for (const byte of Buffer.from(events(say('café'), finish())))
          await new Promise((sent) => response.write(Buffer.of(byte), () => setTimeout(sent, 1)));
        response.end();
      },
    ],
    [
      'over Responses',
      stream({ type: 'response.reasoning_text.delta', delta: 'hm' }, piece('caf'), piece('é'), ended('completed')),
      RESPONSES,
    ],
    ['over Responses, only in its last event', stream(ended('completed', { output: [message('café')] })), RESPONSES],
    [
      'over Responses, not streamed',
      body(JSON.stringify({ object: 'response', status: 'completed', output: [message('café')] })),
      RESPONSES,
    ],
  ])('%s', async ([, handle, keys]) => {
    expect(await (await seatWorld(handle, keys)).ask()).toMatchObject({ code: 0, answer: 'café' });
  });

  test.for([
    'Use <think> tags.',
    '<th>cell</th>',
    'It ends with\n</think>\nand is fine.',
    '<',
    'Strip this:\n```\n</think>\n```\n',
  ])('%j is no reasoning', async (text) => {
    expect((await (await seatWorld(answer(text))).ask()).answer).toBe(text);
  });

  test('reasoning is dropped wherever the pieces break', () => {
    const text = ' <think>a </thin b</think>\n the <think> answer';
    for (let size = 1; size <= text.length; size++) {
      const filter = new ThinkingFilter();
      expect(
        text
          .match(new RegExp(`.{1,${size}}`, 'gs'))
          .map((each) => filter.push(each))
          .join(''),
      ).toBe('the <think> answer');
    }
  });
});

describe.concurrent('no answer, though the text so far is kept', () => {
  test.for([
    ['the token limit', stream(say('half'), finish('length'), USAGE, DONE), /cut off/],
    ['a filter', stream(say('half'), finish('content_filter'), DONE), /filter/],
    ['a call of a tool', stream(say('half'), finish('tool_calls'), DONE), /tool_calls/],
    ['a refusal', stream(say('half'), delta({ refusal: 'No.' }), finish(), DONE), /refused/],
    ['an error in the stream', stream(say('half'), { error: { message: 'melted' } }, DONE), /melted/],
    ['an error after the end', stream(say('half'), finish(), { error: 'melted' }, DONE), /melted/],
    ['[DONE] alone', stream(say('half'), DONE), /stream stopped/],
    ['a clean close', stream(say('half')), /stream stopped/],
    ['half an event', stream(say('half'), 'data: {"choi'), /stream stopped/],
    ['a cut connection', dropped(say('half')), /stream stopped/],
    ['a damaged event', stream(say('half'), 'data: {"choi\n\n', finish(), DONE), /does not have/],
    [
      'incomplete',
      stream(piece('half'), ended('incomplete', { incomplete_details: { reason: 'max_output_tokens' } })),
      /cut off/,
      RESPONSES,
    ],
    [
      'completed with an incomplete item',
      stream(piece('half'), ended('completed', { output: [message('half', { status: 'incomplete' })] })),
      /cut off/,
      RESPONSES,
    ],
    ['failed', stream(piece('half'), ended('failed', { error: { message: 'melted' } })), /melted/, RESPONSES],
    ['an error event', stream(piece('half'), { type: 'error', message: 'melted' }), /melted/, RESPONSES],
    ['a Responses stream that stops', stream(piece('half'), DONE), /stream stopped/, RESPONSES],
  ])('%s', async ([, handle, cause, keys]) => {
    const { ask, requests } = await seatWorld(handle, keys);
    expect(await ask()).toMatchObject({
      code: 1,
      answer: null,
      error: { message: expect.stringMatching(cause) },
      calls: [{ text: 'half' }],
    });
    expect(requests).toHaveLength(1);
  });
});

describe.concurrent('the error code', () => {
  test.for([
    ['auth', refuse(401, 'who?'), 1],
    ['too_large', refuse(400, 'the request exceeds the available context size'), 1],
    ['too_large', refuse(500, "This model's maximum context length is 8 tokens"), 1],
    ['too_large', refuse(413, ''), 1],
    ['rate_limit', refuse(429, 'slow down', { 'retry-after': '0' }), 4],
    ['rate_limit', refuse(429, 'slow down', { 'retry-after': '3600' }), 1],
    ['rate_limit', refuse(429, 'slow down', { 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' }), 1],
    ['rate_limit', refuse(429, 'You exceeded your current quota'), 1],
    ['rate_limit', refuse(402, 'Add credits', { 'retry-after': '0' }), 4],
    ['rate_limit', refuse(402, 'Add credits'), 1],
    ['provider_error', refuse(408, 'too slow', { 'retry-after': '0' }), 4],
    ['provider_error', refuse(502, 'bad gateway', { 'retry-after': '0' }), 4],
    ['provider_error', refuse(404, 'no such model'), 1],
    ['invalid_output', body('<html>Sign in to the network</html>'), 1],
    ['empty_answer', answer('<think>only this'), 1],
  ])('%s (%#)', async ([code, handle, tries]) => {
    const { ask, requests } = await seatWorld(handle);
    expect([(await ask()).error.code, requests.length]).toEqual([code, tries]);
  });

  test('a server that takes one request at a time answers every seat, though they run out of tries at once', async () => {
    let isBusy = false;
    const { world } = await seatWorld(async (response) => {
      if (isBusy) return refuse(429, 'one at a time', { 'retry-after': '0' })(response);
      isBusy = true;
      await new Promise((wake) => setTimeout(wake, 200));
      isBusy = false;
      answer('yes')(response);
    });
    const panel = await json(world, ['panel', '--agents', 'seat,seat,seat,seat,seat,seat', '--no-synthesis', 'Which?']);
    expect([panel.code, panel.calls.map(({ text }) => text)]).toEqual([0, Array(6).fill('yes')]);
  });

  test('seats that are all refused do not wait for each other', async () => {
    const { world, requests } = await seatWorld(refuse(429, 'slow down', { 'retry-after': '0' }));
    const panel = await json(world, ['panel', '--agents', 'seat,seat,seat', 'Which?']);
    expect([panel.error.code, requests.length]).toEqual(['rate_limit', 12]);
  });

  test('a short Retry-After is waited for, and is no silence', async () => {
    const { ask, requests } = await seatWorld((response, _, number) =>
      (number === 1 ? refuse(429, 'wait', { 'retry-after': '3' }) : answer('yes'))(response),
    );
    expect(await ask('--idle-timeout', '2s')).toMatchObject({ code: 0, answer: 'yes' });
    expect(requests[1].at - requests[0].at).toBeGreaterThan(2900);
  });

  const repeating = (event) => (response) => {
    begin(response);
    const timer = setInterval(() => response.write(events(event)), 50);
    response.on('close', () => clearInterval(timer));
  };
  test.for([
    ['no headers', () => {}, 'idle_timeout'],
    ['only keep-alives', repeating(': keepalive\n\n'), 'idle_timeout'],
    ['only empty chunks', repeating(say('')), 'idle_timeout'],
    ['endless reasoning', repeating(delta({ reasoning: 'hm' })), 'hard_timeout'],
  ])('%s', async ([, handle, code]) => {
    const { ask, requests } = await seatWorld(handle);
    expect(await ask('--idle-timeout', '2s', '--timeout', '4s')).toMatchObject({ code: 124, error: { code } });
    await requests[0].closed;
  });
});
