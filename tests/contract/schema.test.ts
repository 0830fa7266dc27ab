import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, type Script } from '../support/world';

const SCHEMA = {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  type: 'object',
  properties: { legs: { type: 'integer' } },
  required: ['legs'],
  additionalProperties: false,
};

async function ask(vendor: string, script: Script, schema: object = SCHEMA, ...args: string[]) {
  const world = await createWorld(script);
  world.put(world.home, { 'schema.json': schema });
  const path = join(world.home, 'schema.json');
  const finished = await world.cli(['ask', '-m', vendor, '--schema', path, ...args, 'How many legs has a spider?']);
  return { ...finished, requests: world.model.requests.filter(({ housekeeping }) => !housekeeping) };
}

test.concurrent.each(['claude', 'codex', 'gemini'])('%s mends a wrong answer in the same session', async (vendor) => {
  const { code, stdout, requests } = await ask(vendor, ({ user }) => ({
    text: user.includes('/legs must be integer') ? 'Sorry:\n```json\n{"legs": 8}\n```' : '{"legs": "eight"}',
  }));
  expect([code, stdout]).toEqual([0, '{"legs": 8}\n']);
  expect(requests[0].user).toContain('"legs":{"type":"integer"}');
  expect(requests.at(-1)?.user).toContain('How many legs has a spider?');
  expect(requests.at(-1)?.user).not.toContain('earlier exchange');
});

test.concurrent("Claude's structured output needs one request", async () => {
  const { code, stdout, requests } = await ask('claude', () => ({
    tool: { name: 'StructuredOutput', input: { legs: 8 } },
  }));
  expect([code, JSON.parse(stdout), requests.length]).toEqual([0, { legs: 8 }, 1]);
});

test.concurrent.each(['claude', 'codex'])(
  '%s serves a schema that its own structured output cannot',
  async (vendor) => {
    const { code, stdout } = await ask(vendor, () => ({ text: 'It has [8].' }), { type: 'array', minItems: 1 });
    expect([code, stdout]).toEqual([0, '[8]\n']);
  },
);

test.concurrent('an answer that is wrong twice fails, and is kept', async () => {
  const { code, stdout } = await ask('codex', () => ({ text: 'Eight.' }), SCHEMA, '--json');
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    answer: null,
    error: { code: 'invalid_output' },
    calls: [
      { step: 'answer', text: 'Eight.' },
      { step: 'repair', text: 'Eight.' },
    ],
  });
});

test.concurrent('an unusable schema calls no model', async () => {
  const { code, stderr, requests } = await ask('codex', () => ({ text: '{}' }), { $ref: 'other.json' });
  expect([code, requests]).toEqual([2, []]);
  expect(stderr).toContain('refers to other.json');
});
