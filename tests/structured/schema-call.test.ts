import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { callWithSchema } from '../../src/structured/schema-call';
import { failure, scriptedContext, seatNamed } from './scripted-context';

const SCHEMA = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] };
const ORDER = { seat: seatNamed('a'), step: 'answer', round: 1, prompt: 'How many?' } as const;

const jsonFrom = async (answer: string, schema = SCHEMA as object) =>
  (
    await callWithSchema(
      scriptedContext(() => answer),
      ORDER,
      { ...schema },
    )
  ).json;

describe('finding the JSON', () => {
  test.each([
    ['a fence', '```json\n{"n": 1}\n```'],
    ['a fence with CRLF', 'Here:\r\n```JSON\r\n{"n": 1}\r\n```\r\n'],
    ['a fence on one line', '```json {"n": 1}```'],
    ['prose', 'Sure! {"n": 1} Hope that helps.'],
    ['prose with brackets', 'For i in [0, n), see [1] and f() { return; } so "it" is {"n": 1}'],
    ['the same answer twice', '{"n": 1}\n\nTo repeat:\n```\n{"n":1}\n```'],
    ['a byte order mark', '\ufeff{"n": 1}'],
  ])('accepts %s', async (_name, answer) => {
    expect(await jsonFrom(answer)).toBe('{"n": 1}');
  });

  test.each([
    ['no JSON', 'One.'],
    ['the inside of a cut-off value', '{"outer": {"n": 1}, "more": "te'],
    ['the inside of a damaged value', '{outer: {"n": 1}}'],
    ['two rivals', 'Either {"n": 1} or {"n": 2}.'],
    ['an example beside a longer, damaged answer', 'Like {"n": 0}:\n```json\n{"n": 12, "why": "a "b" c"}\n```'],
    ['a number too large to be one', '{"n": 1e999}'],
  ])('refuses %s', async (_name, answer) => {
    expect(await jsonFrom(answer)).toBeNull();
  });

  test('keeps the digits of a large number, and takes a scalar', async () => {
    expect(await jsonFrom('{"n": 12345678901234567890}')).toBe('{"n": 12345678901234567890}');
    expect(await jsonFrom('```\nnull\n```', { type: 'null' })).toBe('null');
  });

  test('any value survives prose around it, and no cut of it passes', async () => {
    const property = fc.asyncProperty(fc.jsonValue(), fc.nat(), async (inner, cut) => {
      const text = JSON.stringify({ inner, n: 1, last: { n: 2 } }, null, 1);
      expect(await jsonFrom(`Done. ${text} Bye.`)).toBe(text);
      expect(await jsonFrom(text.slice(0, cut % text.length))).toBeNull();
    });
    await fc.assert(property, { seed: 6, numRuns: 40 });
  });
});

describe('the repair turn', () => {
  const wrongThenRight = ({ step }) => (step === 'repair' ? '{"n": 2}' : '{"n": "two"}');

  test('names the problem, in the same session', async () => {
    const context = scriptedContext(wrongThenRight);
    const { call, json } = await callWithSchema(context, ORDER, SCHEMA);
    const [first, repair] = context.orders;
    expect([call.step, json]).toEqual(['repair', '{"n": 2}']);
    expect(first.prompt).toContain(JSON.stringify(SCHEMA));
    expect(repair).toMatchObject({ session: { id: 's1' }, schema: SCHEMA, repairs: first });
    expect(repair.prompt).toContain('/n must be integer');
    expect(repair.prompt).not.toContain('How many?');
  });

  test('replays the exchange where there is no session, or the answer alone if that is too large', async () => {
    const [roomy, tight] = [scriptedContext(wrongThenRight, null), scriptedContext(wrongThenRight, null)];
    tight.tooLarge = () => 'too large';
    for (const context of [roomy, tight]) await callWithSchema(context, ORDER, SCHEMA);
    expect(roomy.orders[1].prompt).toMatch(/How many\?.*"two"/s);
    expect(tight.orders[1].prompt).toContain('"two"');
    expect(tight.orders[1].prompt).not.toContain('How many?');
  });

  test('comes once', async () => {
    const context = scriptedContext(() => 'no');
    const { call, json } = await callWithSchema(context, ORDER, SCHEMA);
    expect([context.orders.length, call.error?.code, json]).toEqual([2, 'invalid_output', null]);
  });

  test('does not follow another kind of failure, or a cancellation', async () => {
    const failed = scriptedContext(() => failure('rate_limit'));
    const cancelled = scriptedContext(() => {
      cancelled.controller.abort();
      return 'no';
    });
    for (const context of [failed, cancelled]) {
      expect((await callWithSchema(context, ORDER, SCHEMA)).json).toBeNull();
      expect(context.orders).toHaveLength(1);
    }
  });
});
