import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { callsIn, json, nothingLeftIn, PATIENTLY, runsFolderOf } from '../support/fake';
import { checking, worldOf } from './seats';

const models = (world) => callsIn(world).map(({ model }) => model);
const verdicts = ({ attempts }) => attempts.map(({ check }) => check);
const retry = (world, ...options) => json(world, ['runs', 'retry', 'last', ...options]);

describe.concurrent('finished work is never paid for twice', () => {
  const step = fc.record({ detach: fc.boolean(), recheck: fc.boolean(), end: fc.constantFrom('stop', 'kill', 'fail') });
  const sequences = fc.sample(fc.array(step, { minLength: 3, maxLength: 3 }), {
    seed: 4,
    numRuns: 2,
    examples: [
      [
        { detach: true, recheck: false, end: 'kill' },
        { detach: true, recheck: true, end: 'stop' },
      ],
    ],
  });

  test.for(sequences.map((steps) => [steps]))('%j', async ([steps]) => {
    const hold = 'if [ -e ~/hold ]; then touch ~/held; sleep 20; fi';
    const { world, attempt } = await worldOf({ a: 'echo paid > a', b: `${hold}; [ -e ~/go ] && seq 5 > b` });
    const inHome = (name) => join(world.home, name);
    const { id } = await attempt('--no-judge', ...checking('true'));
    for (const { detach, recheck, end } of steps) {
      for (const name of ['hold', 'held']) rmSync(inHome(name), { force: true });
      if (end !== 'fail') world.put(world.home, { hold: '' });
      const check = recheck ? checking(hold.replaceAll('~', world.home)) : [];
      const started = world.startCli(['runs', 'retry', id, ...check, ...(detach ? ['--detach'] : [])]);
      if (end !== 'fail') await vi.waitFor(() => expect(existsSync(inHome('held'))).toBe(true), PATIENTLY);
      if (end === 'stop') await world.cli(['runs', 'stop', id]);
      if (end === 'kill')
        process.kill(JSON.parse(readFileSync(fileOf(world, id, 'run.json'), 'utf8')).owner.pid, 'SIGKILL');
      await started.done;
      await world.cli(['runs', 'wait', id]);
      expect((await world.cli(['runs', 'diff', id, '--seat', 'a'])).stdout).toContain('+paid');
    }
    rmSync(inHome('hold'), { force: true });
    world.put(world.home, { go: '' });
    await retry(world, '--detach');
    expect(await json(world, ['runs', 'wait', id])).toMatchObject({ code: 0, winner: 'a' });
    expect(models(world).filter((model) => model === 'a')).toHaveLength(1);
    await nothingLeftIn(world);
  });

  test('a patch that no disk takes is printed, and is no success', async () => {
    const { world, args } = await worldOf({ a: 'echo mended > new; for n in 1 2 3 4; do seq 20000 > part$n; done' });
    const command = [process.execPath, join(import.meta.dirname, '../../bin/cli-agents.js'), ...args];
    const { code, stdout, stderr } = await world.run('sh', ['-c', 'ulimit -f 500; exec "$@"', 'sh', ...command]);
    expect([code, stderr.includes('\n+mended\n'), stdout.includes('runs apply')]).toEqual([4, true, false]);
  });
});

const fileOf = (world, id, name) => join(runsFolderOf(world), id, name);

describe.concurrent('runs retry --check', () => {
  const seats = { a: 'touch a ab', b: 'touch b ab bc', c: 'touch c bc' };
  const choosingB =
    'choose(/the patch of (Participant .)[^\\n]*\\ndiff --git a\\/ab b\\/ab\\n.*\\n.*\\ndiff --git a\\/b /.exec(prompt)[1]);';

  test('chooses anew, calls no seat, and keeps a ruling that still fits', async () => {
    const { world, attempt } = await worldOf(seats, choosingB);
    expect(await attempt()).toMatchObject({ code: 0, winner: 'b' });
    const only = await retry(world, ...checking('test -e c'));
    expect([only.code, only.winner, verdicts(only)]).toEqual([0, 'c', ['failed', 'failed', 'passed']]);
    await retry(world, '--detach', '--setup', 'touch made', ...checking('echo $$; test -e made -a -e ab'));
    expect(await json(world, ['runs', 'wait', 'last'])).toMatchObject({ code: 0, winner: 'b', checkBefore: 'failed' });
    expect(callsIn(world)).toHaveLength(4);
    await retry(world, ...checking('test ! -e b'));
    expect(callsIn(world)[4].access).toBe('read-only');
  });

  test('checks anew before it pays a seat of a run that was saved without `allowNetwork`', async () => {
    const { world, attempt } = await worldOf({ a: 'test -e ~/go && touch a' });
    const { id } = await attempt(...checking(`echo >> ${world.home}/checks`));
    const checks = () => readFileSync(join(world.home, 'checks'), 'utf8').length;
    await retry(world);
    expect(checks()).toBe(1);
    const file = fileOf(world, id, 'job.json');
    writeFileSync(file, readFileSync(file, 'utf8').replace(/"allowNetwork": ?false,/, ''));
    world.put(world.home, { go: '' });
    expect(await retry(world)).toMatchObject({ code: 0, winner: 'a' });
    expect(checks()).toBe(3);
  });

  test('keeps the ruling of a run that was saved without `rulings`', async () => {
    const { world, attempt } = await worldOf({ a: 'touch a', b: 'touch b' });
    const { id, answer } = await attempt();
    const { rulings: _rulings, ...state } = JSON.parse(readFileSync(fileOf(world, id, 'state.json'), 'utf8'));
    writeFileSync(fileOf(world, id, 'state.json'), JSON.stringify(state));
    expect([(await retry(world, ...checking('true'))).answer, callsIn(world).length]).toEqual([answer, 3]);
  });

  test('with a command that cannot start is a failure, and no verdict on the patches', async () => {
    const { world, attempt } = await worldOf({ a: 'touch a' });
    await attempt();
    const result = await retry(world, ...checking('no-such-runner'));
    expect(result).toMatchObject({ code: 1, error: { message: expect.stringContaining('no-such-runner') } });
    expect(await retry(world, ...checking('true'))).toMatchObject({ code: 0, winner: 'a' });
  });

  test('starts no round and no missing seat, and its other options need it', async () => {
    const { world, attempt } = await worldOf({ a: 'touch a', b: 'false' });
    await attempt('--rounds', '3', ...checking('true'));
    expect(await retry(world, '--check', 'false')).toMatchObject({ code: 3, winner: null, status: 'partial' });
    expect((await retry(world, '--setup', 'true')).code).toBe(2);
    expect(models(world).sort()).toEqual(['a', 'b']);
  });
});
