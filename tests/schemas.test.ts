// `npm run schemas` writes the published files anew.
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { configSchema, repositorySchema } from '../src/config/schema';
import { loadResultSchema } from '../src/jobs/result-schema';
import { fakeWorld } from './support/fake';

const published = (schema, title) => ({ title, ...z.toJSONSchema(schema, { io: 'input' }) });
const SCHEMAS = {
  config: published(configSchema, 'cli-agents configuration'),
  repository: published(repositorySchema, '.cli-agents.yaml'),
  result: published(await loadResultSchema(), 'cli-agents result'),
};

test.each(Object.entries(SCHEMAS))('the published %s schema is current', async (name, schema) => {
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(`../schemas/${name}.schema.json`);
});

test('the schemas accept what is right and nothing else', async () => {
  const ajv = new Ajv2020({ strict: false });
  const world = await fakeWorld();
  for (const line of ['ask go', 'ask', 'panel go', 'review --staged']) {
    const result = JSON.parse((await world.cli([...line.split(' '), '--json'])).stdout);
    expect(ajv.validate(SCHEMAS.result, result), line).toBe(true);
    expect(ajv.validate(SCHEMAS.result, { ...result, status: 'fine' })).toBe(false);
  }
  expect(
    ajv.validate(SCHEMAS.config, {
      defaults: { agents: 'a, b' },
      profiles: { a: { command: ['x'], access: { 'read-only': [] } } },
    }),
  ).toBe(true);
  expect(ajv.validate(SCHEMAS.config, { defaults: { access: 'inherit' } })).toBe(false);
  const team = {
    review: { agents: ['claude'], failOn: 'high', baseline: 'ci/b.json' },
    attempt: { check: 'npm test' },
  };
  for (const schema of [SCHEMAS.config, SCHEMAS.repository]) expect(ajv.validate(schema, team)).toBe(true);
  for (const wrong of [{ profiles: {} }, { review: { baseline: '../b.json' } }])
    expect(ajv.validate(SCHEMAS.repository, wrong)).toBe(false);
});
