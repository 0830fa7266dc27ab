import { expect, test } from 'vitest';
import { configure, fake, fakeWorld, json } from '../support/fake';

test.concurrent('an account that Gemini CLI no longer serves is told what can work', async () => {
  const world = await fakeWorld();
  const stderr = `Error authenticating: IneligibleTierError: This client is no longer supported.\n${'    at start (cli.js:1:1)\n'.repeat(200)}`;
  fake(world, `read(); console.error(${JSON.stringify(stderr)}); process.exitCode = 1;`, 'gemini');
  const { error } = await json(world, ['ask', '-m', 'gemini', 'Why?']);
  expect(error).toMatchObject({ code: 'auth', hint: expect.stringMatching(/GEMINI_API_KEY[\s\S]*Vertex/) });
});

test.concurrent('a key that is not set is named in a field', async () => {
  const world = await fakeWorld();
  const api = { api: 'chat', url: 'http://127.0.0.1:9/v1', providerModel: 'm', keyEnv: 'OWN_KEY' };
  configure(world, JSON.stringify({ profiles: { api } }));
  expect((await json(world, ['ask', '-m', 'api', 'Why?'])).error).toMatchObject({ code: 'auth', variable: 'OWN_KEY' });
});

test.concurrent("a review's forecast counts what the vendor adds to each request", async () => {
  const world = await fakeWorld(`read(); answer('{"findings": []}');`);
  configure(world, JSON.stringify({ profiles: { own: { command: ['claude'], access: { 'read-only': [] } } } }));
  world.put(world.repo, { 'new.js': 'run();\n' });
  const forecast = async (profile) => {
    const { stderr } = await world.cli(['review', '--uncommitted', '-m', profile]);
    return Number(/about ([\d,]+) tokens/.exec(stderr)[1].replace(',', ''));
  };
  expect((await forecast('claude')) - (await forecast('own'))).toBeGreaterThan(3500);
});
