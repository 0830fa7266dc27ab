import { chmodSync, existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { callsIn, configure, fakeWorld, json, linkCli, PATIENTLY, readIn } from '../support/fake';
import { connect } from '../support/mcp';
import { editing, inTerminal } from '../support/portable';
import { PROJECT_ROOT } from '../support/world';

/** It reports each added line that has BAD in it, and gives no statuses. */
const REVIEWER = `
const prompt = read();
if (fs.existsSync(process.env.HOME + '/fail')) return fail('The model gave up.');
if (fs.existsSync(process.env.HOME + '/stall')) return stay();
const findings = prompt.split(/^File: /m).slice(1).flatMap((part) =>
  [...part.matchAll(/^ *(\\d+) \\+(.*BAD(\\w+).*)$/gm)].map(([, line, quote, name]) => (
    { severity: 'high', title: name, explanation: name, file: part.split(/\\s/)[0], line: Number(line), quote })));
answer(JSON.stringify({ summary: 'Scripted.', findings }));`;

const FILES = { 'a.js': 'call(BADoverflow);\n', 'b.js': 'wait(BADdeadlock);\n', 'c.js': 'untouched();\n' };

/** Each fixer is a shell line, with its prompt in $P. */
async function reviewed(fixers: Record<string, string>, arrange = (world) => world.put(world.repo, FILES)) {
  const world = await fakeWorld(REVIEWER);
  const profile = (line) => ({
    command: ['sh', '-c', `P=$(cat); ${line}`],
    access: { 'read-only': [], 'workspace-write': [] },
  });
  const profiles = Object.fromEntries(Object.entries(fixers).map(([name, line]) => [name, profile(line)]));
  configure(world, JSON.stringify({ profiles }));
  arrange(world);
  await json(world, ['review', '--uncommitted', '-m', 'claude']);
  return { world, fix: (...options: string[]) => json(world, ['fix', ...options]) };
}
const outcomes = ({ findings }) => Object.fromEntries(findings.map(({ title, outcome }) => [title, outcome]));
const steps = ({ calls }) => calls.map(({ step }) => step).join(' ');
const checking = (command: string) => ['--check', command, '--unsandboxed-check'];

test.concurrent('a patch counts as reviewed only while it is applied', async () => {
  const { world, fix } = await reviewed({ f: editing('s/BAD/good/', 'a.js', 'b.js') });
  const result = await fix('-m', 'f');
  expect(result).toMatchObject({ code: 0, kind: 'fix', winner: 'f', applied: false });
  expect(outcomes(result)).toEqual({ overflow: 'fixed', deadlock: 'fixed' });
  expect(result.calls[1].access).toBe('read-only');
  expect(callsIn(world)[1].prompt).not.toContain('untouched()');
  expect(readIn(world, 'a.js')).toBe(FILES['a.js']);

  await world.cli(['runs', 'apply', 'last']);
  expect(await fix('-m', 'f')).toMatchObject({ code: 0, calls: [], findings: [] });
  world.put(world.repo, FILES);
  expect(steps(await fix('-m', 'f', '--apply'))).toBe('attempt review');
  expect(await json(world, ['review', '-c'])).toMatchObject({ code: 0, calls: [], findings: [] });
});

test.concurrent("a clean review of another branch does not hide this branch's findings", async () => {
  const commit = (world, files) => {
    world.put(world.repo, files);
    world.git('add', '.');
    world.git('commit', '-qm', 'Work');
  };
  const { world, fix } = await reviewed({ f: editing('s/BAD/good/', 'a.js', 'b.js') }, (each) => {
    each.git('checkout', '-qb', 'mine');
    each.put(each.repo, FILES);
  });
  commit(world, FILES);
  world.git('checkout', '-qb', 'theirs', 'main');
  commit(world, { 'd.js': 'sound();\n' });
  await json(world, ['review', '--base', 'main', '-m', 'claude']);
  expect(await fix('-m', 'f')).toMatchObject({ code: 0, calls: [], warnings: [] });
  expect((await world.cli(['runs', 'list', '--limit', '1'])).stdout).toContain('nothing to fix');

  world.git('checkout', '-q', 'main');
  expect((await fix('-m', 'f')).error.message).toContain('not what is checked out here');
  world.git('checkout', '-q', 'mine');
  const result = await fix('-m', 'f');
  expect(outcomes(result)).toEqual({ overflow: 'fixed', deadlock: 'fixed' });

  await json(world, ['review', '--staged', '-m', 'claude']);
  expect((await fix('-m', 'f')).warnings).toEqual([expect.stringContaining('had nothing to review')]);
});

test.concurrent('the fixer cannot call a finding fixed, and a round that fixes nothing is the last', async () => {
  const { world, fix } = await reviewed({ f: 'echo x > other; echo "All fixed."; echo "Declined 1: It is meant."' });
  const result = await fix('-m', 'f', '--rounds', '9', '--apply');
  expect(result).toMatchObject({ code: 3, applied: false, findings: [{ declined: 'It is meant.' }, {}] });
  expect(outcomes(result)).toEqual({ overflow: 'open', deadlock: 'open' });
  expect(steps(result)).toBe('attempt review');
  expect(existsSync(join(world.repo, 'other'))).toBe(false);
  expect((await json(world, ['review', '-c'])).findings).toHaveLength(2);
});

test.concurrent('a fault that the patch wrote and a failed check go into the next round', async () => {
  const f = `case "$P" in *deadlock*injection*MISSING*) echo ok > a.js; touch made;;
    *deadlock*) ${editing('s/BADoverflow/BADinjection/', 'a.js')}; echo ok > b.js;; esac`;
  const { world, fix } = await reviewed({ f, idle: 'echo No.' });
  const result = await fix('--agents', 'f,idle', ...checking('test -e made || { echo MISSING; false; }'));
  expect(outcomes(result)).toEqual({ overflow: 'fixed', deadlock: 'fixed', injection: 'fixed' });
  expect(result).toMatchObject({ code: 0, attempts: [{ check: 'passed', files: ['a.js', 'b.js', 'made'] }, {}] });
  const rechecked = await json(world, ['runs', 'retry', 'last', ...checking('false')]);
  expect(rechecked.code).toBe(3);
  expect(steps(rechecked)).toBe(steps(result));
});

test.concurrent('a later round that brings a fault back does not leave it fixed', async () => {
  const f = `if grep -q BAD a.js; then echo ok > a.js; else echo ok > b.js; echo 'call(BADoverflow);' > a.js; fi`;
  const result = await (await reviewed({ f })).fix('-m', 'f');
  expect(result.code).toBe(3);
  expect(outcomes(result)).toEqual({ overflow: 'open', deadlock: 'fixed' });
});

test.concurrent('a patch that undoes the change is open until somebody has looked, and a retry applies it', async () => {
  const { world, fix } = await reviewed({ f: 'echo "call(1);" > a.js' }, (each) => {
    each.put(each.repo, { 'a.js': 'call(1);\n' });
    each.git('add', '.');
    each.git('commit', '-qm', 'Sound');
    each.put(each.repo, { 'a.js': FILES['a.js'] });
  });
  world.put(world.home, { fail: '' });
  expect(await fix('-m', 'f', '--apply')).toMatchObject({ code: 4, applied: false, findings: [{ outcome: 'open' }] });
  rmSync(join(world.home, 'fail'));
  const retried = await json(world, ['runs', 'retry', 'last']);
  expect(retried).toMatchObject({ code: 0, applied: true, findings: [{ outcome: 'fixed' }] });
  expect(steps(retried)).toBe('attempt review review');
  expect(readIn(world, 'a.js')).toBe('call(1);\n');
  expect(await json(world, ['review', '-c'])).toMatchObject({ calls: [], findings: [] });
});

test.concurrent('no patch is exit 1 with the reason, and a dismissed finding is not sent', async () => {
  const { world } = await reviewed({ f: 'echo "I would rather not: $P"' });
  const { findings } = await json(world, ['runs', 'show', 'last']);
  await world.cli(['findings', 'dismiss', findings.find(({ file }) => file === 'b.js').id, '--reason', 'Meant.']);
  const { code, stdout } = await world.cli(['fix', '-m', 'f']);
  expect(code).toBe(1);
  expect(stdout).toMatch(/I would rather not[\s\S]*BADoverflow/);
  expect(stdout).not.toContain('deadlock');
});

test.concurrent('a number means the same finding until the next review, whatever has been fixed', async () => {
  const f = `case "$P" in *overflow*) echo ok > a.js;; *deadlock*) echo 'BADrace' > b.js;; esac; echo Done.`;
  const { world, fix } = await reviewed({ f }, (each) => each.put(each.repo, { ...FILES, 'c.js': 'BADleak\n' }));
  const titles = async () =>
    Object.fromEntries(
      JSON.parse((await world.cli(['findings', 'show', '--json'])).stdout).map(({ number, title }) => [number, title]),
    );
  expect(await titles()).toEqual({ 1: 'overflow', 2: 'deadlock', 3: 'leak' });
  await fix('1', '-m', 'f', '--apply');
  expect(await titles()).toEqual({ 2: 'deadlock', 3: 'leak' });
  expect((await fix('1', '-m', 'f')).error.message).toContain('A fix has left 2 findings');
  expect((await fix('2', '-m', 'f', '--rounds', '1')).findings).toMatchObject([
    { number: 2, title: 'deadlock' },
    { number: 4, title: 'race' },
  ]);
  await world.cli(['runs', 'apply', 'last']);
  expect(await titles()).toEqual({ 3: 'leak', 4: 'race' });
  expect((await world.cli(['findings', 'dismiss', '3'])).stdout).toContain('leak');
  await world.cli(['review', '-c']);
  expect(await titles()).toEqual({ 1: 'race', 2: 'leak' });
});

test.concurrent('killed during the second look, a detached retry applies the patch and mends nothing twice', async () => {
  const { world } = await reviewed({ f: editing('s/BAD/good/', 'a.js', 'b.js') });
  world.put(world.home, { stall: '' });
  const { child, done } = world.startCli(['fix', '-m', 'f', '--apply']);
  await vi.waitFor(() => expect(callsIn(world)).toHaveLength(2), PATIENTLY);
  child.kill('SIGKILL');
  await done;
  rmSync(join(world.home, 'stall'));
  await world.cli(['runs', 'retry', 'last', '--detach']);
  const result = await json(world, ['runs', 'wait', 'last']);
  expect(result).toMatchObject({ code: 0, applied: true });
  expect(steps(result).match(/attempt/g)).toHaveLength(1);
  expect(readIn(world, 'a.js')).toContain('good');
});

test.concurrent('the library and MCP take the numbers that a result gives', async () => {
  const { world } = await reviewed({ f: 'case "$P" in *overflow*) echo ok > a.js;; *) echo ok > b.js;; esac' });
  mkdirSync(join(world.root, 'node_modules'));
  symlinkSync(PROJECT_ROOT, join(world.root, 'node_modules/cli-agents'));
  const call = "Promise.all([[], [1]].map((findings) => fix({ findings, model: 'f', apply: true })))";
  world.put(world.root, { 'p.mjs': `import { fix } from 'cli-agents'; console.log(JSON.stringify(await ${call}));` });
  const { stdout } = await world.run('node', [join(world.root, 'p.mjs')]);
  const [none, first] = JSON.parse(stdout);
  expect(none).toMatchObject({ calls: [], error: { code: 'usage' } });
  expect(outcomes(first)).toEqual({ overflow: 'fixed' });
  const server = await connect(world, ['--allow-write']);
  const reply = await server.call('fix', { findings: [2], model: 'f', apply: true });
  await server.client.close();
  expect(outcomes(reply)).toEqual({ deadlock: 'fixed' });
  expect(readIn(world, 'a.js') + readIn(world, 'b.js')).toBe('ok\nok\n');
});

const QUESTION = 'Apply the patch now?';
const REASON = 'The caller holds the lock already, so that a second one would never be granted.';

/** Types `ahead` at once, and each of the answers when the question has been asked. */
async function fixOnTerminal(ahead: string, answers: string[], env = {}) {
  const { world } = await reviewed({ f: `echo mended > a.js; echo "Declined 2: ${REASON}"` });
  linkCli(world);
  const line = 'stty cols 60 rows 50; cli-agents fix -m f --rounds 1';
  const { child, done } = world.start('bash', ['-c', inTerminal(line)], {
    env: { TERM: 'xterm', SHELL: '/bin/sh', ...env },
    input: 'open',
  });
  let shown = '';
  child.stdout?.on('data', (text) => {
    shown += text;
  });
  child.stdin?.write(ahead);
  for (const [index, answer] of answers.entries()) {
    await vi.waitFor(() => expect(shown.split(QUESTION)).toHaveLength(index + 2), PATIENTLY);
    child.stdin?.write(answer);
  }
  return { ...(await done), isApplied: readIn(world, 'a.js') === 'mended\n' };
}

test.concurrent('on a terminal it shows the patch when asked, applies it on a yes, and breaks no word', async () => {
  const { code, stdout, isApplied } = await fixOnTerminal('', ['d\n', 'y\n']);
  expect([code, isApplied]).toEqual([3, true]);
  expect(stdout.split(QUESTION)[1]).toContain('+mended');
  expect(stdout).toContain('so that a\r\n              second one');
});

test.concurrent.each([
  ['a yes that was typed before the question', 'y\n', ['\n'], {}],
  ['an input that ended before the question', '\x04', [], {}],
  ["a terminal that is an agent's", '', [], { GEMINI_CLI: '1' }],
])('%s applies nothing, and does not hold the command', async (_name, ahead, answers, env) => {
  expect(await fixOnTerminal(ahead, answers, env)).toMatchObject({ code: 3, isApplied: false });
});

test.concurrent('a range names findings, and one reason may decline several', async () => {
  const { fix } = await reviewed({ f: 'echo "**Declined findings 1 and 2:** Both are meant."' });
  const declined = 'Both are meant.';
  expect(await fix('1-2', '-m', 'f')).toMatchObject({ code: 1, findings: [{ declined }, { declined }] });
  expect((await fix('2-1', '-m', 'f')).error.message).toContain('a finding "2-1"');
  expect((await fix('the', 'login', 'bug')).error.hint).toContain('cli-agents attempt');
});

test.concurrent('a pull request that was reviewed before it was fetched is fixed once it is checked out', async () => {
  const { world, fix } = await reviewed({ f: 'echo ok > a.js' }, () => {});
  const base = world.git('rev-parse', 'HEAD').trim();
  world.git('clone', '-q', '.', '../fork');
  const inFork = (...args: string[]) => world.git('-C', '../fork', ...args);
  world.put(join(world.repo, '../fork'), FILES);
  inFork('add', '.');
  inFork('commit', '-qm', 'Theirs');
  const view = { title: 'Theirs', baseRefOid: base, headRefOid: inFork('rev-parse', 'HEAD').trim() };
  world.put(world.home, { view: JSON.stringify(view), diff: inFork('diff', base, 'HEAD') });
  world.put(world.bin, { gh: '#!/bin/sh\ncat "$HOME/$2"' });
  chmodSync(join(world.bin, 'gh'), 0o755);
  expect((await json(world, ['review', '--pr', '7', '-m', 'claude'])).findings).toHaveLength(2);
  world.git('fetch', '-q', '../fork', 'HEAD:theirs');
  expect((await fix('-m', 'f')).error.hint).toContain('`gh pr checkout 7`');

  world.git('checkout', '-q', 'theirs');
  expect(await fix('1', '-m', 'f', '--apply')).toMatchObject({ code: 0, applied: true });
  expect(callsIn(world).at(-1)?.prompt).not.toContain('untouched()');
  expect(await json(world, ['review', '-c'])).toMatchObject({ calls: [], findings: [{ title: 'deadlock' }] });
});
