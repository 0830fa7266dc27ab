import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callsIn, configure, fakeWorld, json, readIn } from '../support/fake';

/** It reports each added line that has BAD in it, and gives no statuses. */
const REVIEWER = `
const prompt = read();
if (fs.existsSync(process.env.HOME + '/fail')) return fail('The model gave up.');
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
  const { world, fix } = await reviewed({ f: 'sed -i s/BAD/good/ a.js b.js' });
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
  const f = `case "$P" in *deadlock*) sed -i s/BADoverflow/BADinjection/ a.js; echo ok > b.js;;
    *injection*MISSING*) echo ok > a.js; touch made;; esac`;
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
