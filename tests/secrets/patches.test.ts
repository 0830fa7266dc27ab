import { expect, test } from 'vitest';
import { checking, worldOf } from '../attempt/seats';
import { callsIn, fakeWorld, json, readIn } from '../support/fake';
import { commit } from '../support/past-bugs';
import { KEY, PASSWORD } from './layout';

test.concurrent("what a seat writes in a secret file's place stays out of its patch", async () => {
  const { world, attempt } = await worldOf({
    a: 'echo new | tee .env .npmrc made.txt; git add -A; git commit -qm x; true',
  });
  commit(world, 'Start', { '.npmrc': 'mine\n', id_rsa: 'mine\n', '.gitignore': '!.env\n' });
  world.put(world.repo, { '.env': 'mine\n' });
  const { attempts, warnings } = await attempt(...checking('test ! -e id_rsa'));
  expect(attempts).toMatchObject([{ files: ['made.txt'], check: 'passed' }]);
  expect(warnings.join('\n')).toMatch(/in place of secret files.*\.npmrc, \.env/);
  expect((await world.cli(['runs', 'apply', 'last'])).code).toBe(0);
  expect(['.env', '.npmrc', 'id_rsa', 'made.txt'].map((name) => readIn(world, name)).join('')).toBe(
    'mine\nmine\nmine\nnew\n',
  );
});

test.concurrent('a patch that writes a mask cannot win or be applied, and stars of its own can', async () => {
  const { world, attempt } = await worldOf({
    a: `echo 'use("[*** GitHub token]");' > key.js`,
    b: `echo 'connect("***");' > db.js`,
    c: `echo '***' >> README.md`,
  });
  world.put(world.repo, {
    '.env': `DB_PASSWORD=${PASSWORD}\n`,
    'key.js': `use('${KEY}');\n`,
    'db.js': `connect('${PASSWORD}');\n`,
  });
  const { attempts, winner } = await attempt();
  expect(attempts.map(({ error }) => error?.code)).toEqual(['invalid_output', 'invalid_output', undefined]);
  expect(winner).toBe('c');
  expect(await world.cli(['runs', 'apply', 'last', '--seat', 'a'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('mask'),
  });
  expect(readIn(world, 'key.js')).toContain(KEY);
});

test.concurrent('a fixer is told of masks, and an added secret file is not fixed by missing from the copy', async () => {
  const world = await fakeWorld(`
    const prompt = read();
    if (prompt.includes('Mend the findings')) { fs.writeFileSync('key.js', 'use(token);\\n'); return answer('Done.'); }
    const findings = [
      { severity: 'high', title: 'Added file', explanation: 'It is secret.', file: '.env', line: null, quote: null },
      { severity: 'high', title: 'Written key', explanation: 'It is ${KEY}.', file: 'key.js', line: 1, quote: "use('${KEY}');" },
    ];
    answer(JSON.stringify({ summary: 'Scripted.', findings: prompt.includes('use(token)') ? [] : findings }));`);
  world.put(world.repo, { '.env': 'A=1\n', 'key.js': `use('${KEY}');\n` });
  await json(world, ['review', '--uncommitted', '-m', 'claude']);
  const { findings } = await json(world, ['fix', '-m', 'claude', '--rounds', '1']);
  expect(callsIn(world)[1].prompt).toMatch(/never write such a mask.*\[\*{3} GitHub token\]/s);
  expect(Object.fromEntries(findings.map(({ title, outcome }) => [title, outcome]))).toEqual({
    'Added file': 'open',
    'Written key': 'fixed',
  });
});
