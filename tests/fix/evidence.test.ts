import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { testsIn } from '../../src/kinds/fix/account';
import { callsIn, configure, fakeWorld, json, readIn } from '../support/fake';
import { needs } from '../support/needs';

test.each([
  ['Test 3: npm test -- a.js', 'npm test -- a.js'],
  ['- **Test 3:** `pytest t.py::test_a` fails before the change.', 'pytest t.py::test_a'],
  ['**Test 3: go test -run "A|B" ./...**', 'go test -run "A|B" ./...'],
  ['`Test 3: cargo test a`', 'cargo test a'],
  ['1. Regression test for finding #3 – $ make check', 'make check'],
  ['Test 3: node t.js (fails without the fix)', 'node t.js'],
  ['Tests 2 and 3:\r\n\r\n```sh\r\nnode t.js\r\n```', 'node t.js'],
  ['Test 3: node old.js\nTest 3: node new.js', 'node new.js'],
  ['Test 3: None, since it is a comment.', undefined],
  ['I ran test 3: it passed.', undefined],
])('the test in %j', (account, command) => expect(testsIn(account).get(3)).toBe(command));

/** It clears every finding that it is asked about, and says what the file `opinion` tells it to. */
const REVIEWER = `
const prompt = read();
const more = fs.existsSync(process.env.HOME + '/opinion') ? JSON.parse(fs.readFileSync(process.env.HOME + '/opinion')) : {};
const earlier = [...prompt.matchAll(/^\\{"id":"(\\w+)"/gm)].map(([, id]) => ({ id, status: 'fixed', reason: 'Looks right.', ...more }));
const fault = { severity: 'high', title: 'Wrong sign', explanation: 'It subtracts.', file: 'sum.js', line: 1, quote: 'a - b' };
answer(JSON.stringify({ summary: 'Scripted.', findings: earlier.length ? [] : [fault], earlier }));`;

const MEND = 'echo "module.exports = (a, b) => a + b;" > sum.js';
const RENAME = 'echo "module.exports = (x, y) => x - y;" > sum.js';
const withTest = (sum: number, file = 'test/sum.js') =>
  `mkdir -p test; echo "require('assert').equal(require(process.cwd() + '/sum')(2, 1), ${sum}, 'WRONG SUM')" > ${file}; echo "Test 1: node ${file}"`;

/** The fixer is a shell line. Its prompts are kept in the file `prompts`. */
async function reviewed(context, fixer: string, without?: object) {
  needs(context, 'bwrap');
  const world = await fakeWorld(REVIEWER);
  const line = `P=$(cat); printf '%s\\0' "$P" >> ${world.root}/prompts; ${fixer}`;
  const f = { command: ['sh', '-c', line], access: { 'read-only': [], 'workspace-write': [] } };
  configure(world, JSON.stringify({ profiles: { f } }));
  world.put(world.repo, { 'sum.js': 'module.exports = (a, b) => a - b;\n', ...without });
  await json(world, ['review', '--uncommitted', '-m', 'claude']);
  const fix = (...options: string[]) => json(world, ['fix', '-m', 'f', ...options]);
  return { world, fix, prompts: () => readFileSync(join(world.root, 'prompts'), 'utf8').split('\0').slice(0, -1) };
}

describe.concurrent("a finding's test", () => {
  test.for([
    ['turns green', `${MEND}; ${withTest(3)}`, 'test', { before: 'failed', after: 'passed' }],
    ['lies outside the tests', `${MEND}; ${withTest(3, 'repro.js')}`, 'test', { before: 'failed', after: 'passed' }],
    ['was green before', `${MEND}; echo "Test 1: true"`, 'review', { before: 'passed', after: 'passed' }],
    ['cannot start', `${MEND}; echo "Test 1: no-such-runner"`, 'review', { before: null, after: null }],
    ['is prose', `${MEND}; echo "Test 1: test that it adds up"`, 'review', { before: null, after: null }],
    ['is missing', MEND, 'review', undefined],
  ] as const)('that %s', async ([, fixer, evidence, runs], context) => {
    const { world, fix } = await reviewed(context, `${fixer}; echo Done.`);
    const result = await fix('--check', 'true', '--apply');
    expect(result).toMatchObject({ code: 0, applied: true, findings: [{ outcome: 'fixed', evidence }] });
    expect(result.findings[0].test).toEqual(runs && { command: expect.any(String), ...runs });
    expect(result.calls).toHaveLength(2);
    const { stdout } = await world.cli(['runs', 'show', result.id]);
    expect(stdout).toContain(evidence === 'test' ? 'Reproduced: its test failed' : 'Nothing reproduced it');
  });

  test('is shown to the reviewers with both outputs, and they may say that it failed for another reason', async (context) => {
    const { world, fix } = await reviewed(context, `${MEND}; ${withTest(3)}; echo MY WORDS`);
    world.put(world.home, { opinion: { reproduces: false } });
    expect((await fix('--check', 'echo ALL GREEN')).findings).toMatchObject([{ outcome: 'fixed', evidence: 'review' }]);
    expect(callsIn(world).at(-1).prompt).toMatch(
      /MY WORDS.*ALL GREEN.*WRONG SUM.*whole patch it passed.*-module\.exports/s,
    );
  });

  test('that still fails keeps it open whatever they say, also once applied, and goes into the next round', async (context) => {
    const { world, fix, prompts } = await reviewed(context, `${RENAME}; ${withTest(3)}`);
    const result = await fix('--check', 'true', '--apply');
    expect(result).toMatchObject({
      code: 3,
      applied: false,
      findings: [{ outcome: 'open', test: { after: 'failed' } }],
    });
    expect(prompts()[1]).toMatch(/It subtracts.*Looks right.*still fails.*WRONG SUM.*\+module\.exports = \(x, y\)/s);
    expect((await world.cli(['runs', 'show', result.id])).stdout).toMatch(/test of finding 1 ended: .*exit 1/);
    await world.cli(['runs', 'apply', result.id]);
    expect((await json(world, ['review', '-c', '--fail-on', 'high'])).code).toBe(3);
  });

  test('is named while it runs, and is not run again on the same patch', async (context) => {
    const { world } = await reviewed(context, `${RENAME}; ${withTest(3)}`);
    const { stderr } = await world.cli(['fix', '-m', 'f', '--check', 'true']);
    expect(stderr).toContain('round 2');
    expect(stderr.match(/^test of .*: running$/gm)).toEqual([
      'test of finding 1, without the mending: running',
      'test of finding 1, with the mending: running',
    ]);
  });

  test('runs in the sandbox, though the check does not', async (context) => {
    const { world, fix } = await reviewed(context, `${MEND}; echo 'Test 1: touch ~/by-test'`);
    await fix('--check', 'touch ~/by-check', '--unsandboxed-check');
    expect(['by-check', 'by-test'].map((name) => existsSync(join(world.home, name)))).toEqual([true, false]);
  });

  test('is not asked for or run without a check, and the report names one', async (context) => {
    const scripts = { 'package.json': { scripts: { test: 'node --test' } } };
    const { world, fix, prompts } = await reviewed(context, `${MEND}; ${withTest(3)}`, scripts);
    const { id, findings } = await fix();
    expect([findings[0].evidence, findings[0].test, prompts()[0].includes('Test 3')]).toEqual([
      'review',
      undefined,
      false,
    ]);
    expect((await world.cli(['runs', 'show', id])).stdout).toContain("--check 'npm test'");
  });
});

describe.concurrent("a fix's check", () => {
  test('that is bent shows the next round and the reviewers how the old tests fail', async (context) => {
    const old = { 'test/old.sh': 'grep -q "a - b" sum.js || { echo PINNED | tr A-Z a-z; exit 1; }\n' };
    const { world, fix, prompts } = await reviewed(context, `${MEND}; echo true > test/old.sh; echo Done.`, old);
    expect((await fix('--check', 'sh test/old.sh')).code).toBe(3);
    for (const prompt of [prompts()[1], callsIn(world).at(-1).prompt]) expect(prompt).toContain('it failed:\npinned');
  });

  test('that lacks a file costs no call, and its remedy works', async (context) => {
    const files = { '.gitignore': 'local.json\n', 'local.json': '{}' };
    const { fix } = await reviewed(context, `${MEND}; echo Done.`, files);
    const { calls, error } = await fix('--check', 'cat local.json');
    expect(calls).toEqual([]);
    const remedy = /first command again with (--reveal [\w.]+)/.exec(error.hint)[1];
    expect((await fix('--check', 'cat local.json', ...remedy.split(' '))).code).toBe(0);
  });

  test("and the fixer's test see no old build", async (context) => {
    const files = { '.gitignore': 'dist\n', 'dist/sum.js': 'module.exports = (a, b) => a + b;\n' };
    const stale = 'test -f dist/sum.js';
    const { fix } = await reviewed(context, `${RENAME}; echo 'Test 1: ${stale}'`, files);
    const result = await fix('--check', 'test -f sum.js -a ! -f dist/sum.js', '--rounds', '1', '--apply');
    expect(result).toMatchObject({ applied: false, attempts: [{ check: 'passed' }] });
    expect(result.findings[0].test).toEqual({ command: stale, before: 'failed', after: 'failed' });
  });

  test("and the fixer's test reach a server of this machine only with --allow-network", async (context) => {
    let visits = 0;
    const server = createServer((socket) => socket.end(String(++visits)));
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    context.onTestFinished(() => void server.close());
    const visit = `node -e 'net.connect(${server.address().port}, \`127.0.0.1\`).resume()'`;
    const { fix } = await reviewed(context, `${MEND}; echo 'Test 1: sh visit.sh'`, { 'visit.sh': visit });
    const options = ['--check', 'sh visit.sh || true', '--rounds', '1'];
    expect([(await fix(...options)).findings[0].test.after, visits]).toEqual([null, 0]);
    expect([(await fix(...options, '--allow-network')).findings[0].test.after, visits]).toEqual(['passed', 4]);
  });
});

describe.concurrent('fix', () => {
  test('keeps a finding open that was declined and left alone, though a reviewer clears it', async (context) => {
    const { fix } = await reviewed(context, 'echo 1 > other.js; echo "Declined 1: It is meant."');
    const findings = [{ outcome: 'open', declined: 'It is meant.' }];
    expect(await fix('--apply')).toMatchObject({ code: 3, applied: false, findings });
  });

  test.for([
    ['echo 1 > other.js', 'file'],
    ['echo "// More." >> sum.js', 'line'],
    [`{ echo 'guard();'; cat sum.js; } > new; mv new sum.js`, undefined],
  ])('says whether `%s` reaches the code of a cleared finding', async ([fixer, untouched], context) => {
    const long = { 'sum.js': `module.exports = (a, b) => a - b;\n${'more();\n'.repeat(9)}` };
    const { world, fix } = await reviewed(context, `${fixer}; echo Done.`, long);
    const { findings, answer } = await fix();
    expect([findings[0].outcome, findings[0].untouched]).toEqual(['fixed', untouched]);
    expect(answer.includes('leaves the code of finding 1 as it was')).toBe(Boolean(untouched));
    expect(callsIn(world).at(-1).prompt.includes('leaves as it was')).toBe(Boolean(untouched));
  });

  test.for(['echo {} > package-lock.json', 'head -c 99 /dev/zero > a.bin'])(
    '--apply leaves a patch that also does `%s`',
    async (more, context) => {
      const { world, fix } = await reviewed(context, `${MEND}; ${more}; echo Done.`);
      const result = await fix('--apply');
      expect(result).toMatchObject({
        code: 4,
        applied: false,
        error: { message: expect.stringContaining(more.split(' ').at(-1)) },
      });
      expect(readIn(world, 'sum.js')).toContain('a - b');
      expect((await world.cli(['runs', 'apply', result.id])).code).toBe(0);
    },
  );

  test('refuses a finding whose code is stashed, and takes it once that is back', async (context) => {
    const { world, fix } = await reviewed(context, `${MEND}; echo Done.`);
    world.git('stash', '-u');
    expect(await fix()).toMatchObject({ code: 2, calls: [] });
    world.git('stash', 'pop');
    expect((await fix()).code).toBe(0);
  });

  test('after an incomplete review exits 4, unless the findings are named', async (context) => {
    const { world, fix } = await reviewed(context, `${MEND}; echo Done.`);
    world.put(world.repo, { 'long.js': `${'a b '.repeat(60_000)}\n` });
    expect((await json(world, ['review', '--uncommitted', '-m', 'claude'])).code).toBe(4);
    expect([(await fix('--apply')).code, (await fix('1')).code]).toEqual([4, 0]);
  });
});
