import { expect, test } from 'vitest';
import { configure, json, requestsOf } from '../support/fake';
import { createWorld } from '../support/world';

const TOKEN = `ghp_${'q7Zk2Vw9'.repeat(5)}`;

async function reviewer(findingsFor = (_prompt: string): object[] => []) {
  const world = await createWorld(
    ({ user }) => ({ text: JSON.stringify({ summary: 'Scripted.', findings: findingsFor(user) }) }),
    { vendors: false },
  );
  configure(
    world,
    JSON.stringify({ profiles: { api: { api: 'chat', url: `${world.model.url}/v1`, providerModel: 'm' } } }),
  );
  const review = async (...options: string[]) => ({
    ...(await json(world, ['review', '-m', 'api', ...options])),
    prompt: requestsOf(world).at(-1)?.user,
  });
  return { world, review };
}

const fault = (more: object) => ({
  severity: 'high',
  title: 'A secret is committed',
  explanation: 'Scripted.',
  ...more,
});

test.concurrent('a secret file is only named, its finding fails the gate, and goes when the file does', async () => {
  const { world, review } = await reviewer((prompt) =>
    prompt.includes('File: .env (new file') ? [fault({ file: '.env' })] : [],
  );
  world.put(world.repo, { '.env': 'PLAIN=IN_THE_FILE\n', 'a.js': 'ordinary();\n' });
  const first = await review('--uncommitted', '--fail-on', 'high');
  expect(first).toMatchObject({ code: 3, warnings: [expect.stringContaining('Kept back as secret: .env.')] });
  expect([first.prompt.includes('IN_THE_FILE'), first.prompt.includes('ordinary()')]).toEqual([false, true]);
  expect(await review('-c', '--fail-on', 'high')).toMatchObject({ code: 3, calls: [] });
  world.put(world.repo, { '.gitignore': '.env\n' });
  expect(await review('-c', '--fail-on', 'high')).toMatchObject({ code: 0, gone: [{ file: '.env' }] });
});

test.concurrent('--reveal lets a fixture through, and no other secret', async () => {
  const { world, review } = await reviewer();
  world.put(world.repo, { 'fixtures/.env': 'A=IN_FIXTURE\n', 'fixtures/a.js': `'${TOKEN}'\n`, '.env': 'A=IN_OWN\n' });
  const { prompt } = await review('--uncommitted', '--reveal', 'fixtures');
  expect(['IN_FIXTURE', TOKEN, 'IN_OWN'].map((text) => prompt.includes(text))).toEqual([true, true, false]);
});

test.concurrent.each([
  ['settings', 'deploy.env', 'A="b(c)"\n# run() it\nKEY="-----BEGIN\nabc=\n-----END"\n', 0],
  ['a script', 'deploy.env', 'A=1\ncurl example.test/x\n', 4],
  ['an assignment that runs', 'deploy.env', "a=require('fs').rmSync('x')\n", 4],
  ['a module', 'id_rsa', 'import os\nos.remove("x")\n', 4],
])('under a gate, a secret file with %s in it', async (_, name, text, code) => {
  const { world, review } = await reviewer();
  world.put(world.repo, { [name]: text });
  expect((await review('--uncommitted', '--fail-on', 'high')).code).toBe(code);
});

test.concurrent('a finding on a masked line is placed, and no mask is offered as a fix', async () => {
  // The first quotes the prompt. The second has read the file with its tools.
  const { world, review } = await reviewer((prompt) => [
    fault({
      file: 'a.js',
      line: 9,
      quote: /const a = .*/.exec(prompt)[0],
      replacement: /const a = .*/.exec(prompt)[0],
    }),
    fault({
      file: 'b.js',
      line: 9,
      quote: `const b = '${TOKEN}';`,
      suggestion: `Revoke ${TOKEN} now`,
      replacement: 'const b = env.B;',
    }),
  ]);
  world.put(world.repo, { 'a.js': `//\nconst a = '${TOKEN}';\n`, 'b.js': `//\n//\nconst b = '${TOKEN}';\n` });
  const result = await review('--uncommitted');
  expect(result.prompt).toContain("const a = '[*** GitHub token]';");
  expect(result.findings).toMatchObject([
    { line: 2, located: true, replacement: null },
    { line: 3, located: true, replacement: 'const b = env.B;', suggestion: 'Revoke … now' },
  ]);
  expect(JSON.stringify(result)).not.toContain(TOKEN);
});

test.concurrent('a secret that becomes a template does not show what it held, from git or in a diff', async () => {
  const { world, review } = await reviewer();
  const settings = 'A=1\nB=2\nC=3\nD=4\nE=5\nF=6\nG=7\nH=8\n';
  world.put(world.repo, { '.env': `${settings}I=IN_OLD\n` });
  world.git('add', '.');
  world.git('commit', '-qm', 'Add it');
  world.git('mv', '.env', '.env.example');
  world.put(world.repo, { '.env.example': `${settings}I=IN_NEW\n` });
  world.git('add', '.');
  world.put(world.root, { 'change.diff': world.git('diff', '--cached', '-M') });
  for (const change of [['--staged'], ['--diff', '../change.diff']])
    expect((await review(...change)).prompt.match(/IN_\w+/g)).toEqual(['IN_NEW']);
});
