import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fakeWorld } from '../support/fake';

const KEY = 'own-key-0123456789abcdef';
const FINDING = {
  severity: 'high',
  title: `Key ${KEY}`,
  explanation: KEY,
  file: 'key.js',
  line: 1,
  quote: `key = '${KEY}'`,
};

test.concurrent.each([
  [
    'a streamed transcript',
    ['panel', '--no-synthesis', '--stream', `Is ${KEY} safe?`],
    `for (const piece of 'It is ${KEY}.') say(piece); answer('It is ${KEY}.')`,
  ],
  [
    'a report',
    ['review', '--uncommitted'],
    `answer(${JSON.stringify(JSON.stringify({ summary: KEY, findings: [FINDING] }))})`,
  ],
  ['an error', ['ask', 'go'], `say('${KEY}'); fail('no')`],
])('a key from our environment is not in %s; control: other text is', async (_, args, body) => {
  const world = await fakeWorld(`read(); ${body}`);
  world.put(world.repo, { 'key.js': `key = '${KEY}'\n` });
  const said = async (env) => Object.values(await world.cli(args, { env })).join();
  const masked = await said({ SOME_SERVICE_TOKEN: KEY });
  expect(masked).not.toContain(KEY);
  expect(masked).not.toContain('Unlocated');
  expect(await said({ GIT_AUTHOR_NAME: KEY })).toContain(KEY);
});

test('an answer that was changed gets a warning that names the variable, and a setting is left alone', async () => {
  const url = 'https://login.example.com';
  const world = await fakeWorld(`read(); answer('${url} ${KEY}')`);
  const { stdout } = await world.cli(['ask', '--json', 'go'], { env: { AUTH_URL: url, SOME_TOKEN: KEY } });
  expect(JSON.parse(stdout)).toMatchObject({ answer: `${url} ***`, warnings: [expect.stringContaining('SOME_TOKEN')] });
});

test("a profile's keyEnv is masked in a review's excerpts and in a title; control: without the profile it is not", async () => {
  const world = await fakeWorld(`read(); answer('{"summary":"Fine","findings":[]}')`);
  const profile = { extends: 'claude', keyEnv: 'MY_LOGIN' };
  world.put(world.repo, { 'key.js': `key = '${KEY}'\n` });
  world.put(world.home, { 'with.json': JSON.stringify({ profiles: { own: profile } }) });
  const saved = async (...args) => {
    const env = { MY_LOGIN: KEY, CLI_AGENTS_STATE_DIR: `${world.home}/state` };
    const { id } = JSON.parse((await world.cli([...args, '-m', 'claude', '--json'], { env })).stdout);
    return JSON.parse(readFileSync(`${world.home}/state/runs/${id}/job.json`, 'utf8'));
  };
  const config = ['--config', `${world.home}/with.json`];
  expect(JSON.stringify((await saved('review', '--uncommitted', ...config)).review.snapshots)).not.toContain(KEY);
  expect((await saved('ask', KEY, ...config)).title).toBe('***');
  expect(JSON.stringify((await saved('review', '--uncommitted')).review.snapshots)).toContain(KEY);
});
