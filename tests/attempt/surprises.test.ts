import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { callsIn, json } from '../support/fake';
import { needs } from '../support/needs';
import { checking, worldOf } from './seats';

describe.concurrent('an attempt', () => {
  test('keeps the longer of two unfinished patches', async () => {
    const { world, attempt } = await worldOf({
      a: '[ -e ~/once ] && seq 1 > new || seq 200 > new; touch ~/once; false',
    });
    await attempt();
    expect((await json(world, ['runs', 'retry', 'last'])).attempts).toMatchObject([
      { status: 'failed', additions: 200 },
    ]);
    expect(callsIn(world)).toHaveLength(2);
  });

  test('has the files of a repository that a seat made, and names the ignored ones that it lacks', async () => {
    const made = 'git init -q app/inner; git init -q app; touch app/main app/inner/part';
    const { world, attempt } = await worldOf({ a: `${made}; mkdir dist __pycache__; touch dist/x __pycache__/x` });
    world.put(world.repo, { '.gitignore': 'dist\n__pycache__\n' });
    expect(await attempt()).toMatchObject({
      attempts: [{ files: ['app/inner/part', 'app/main'] }],
      warnings: ['a also wrote files that git ignores or --setup made, which its patch lacks: dist/'],
    });
  });

  test('warns of a patch that builds on what the set-up changed', async () => {
    const { attempt } = await worldOf({ a: 'echo a >> README.md', b: 'echo b >> src/sum.js' });
    expect((await attempt('--setup', 'echo made >> README.md')).warnings).toEqual([
      expect.stringMatching(/patch of a .*--setup.*README.md$/),
    ]);
  });

  test("lets the check read the set-up's .env, and not the user's", async (context) => {
    needs(context, 'bwrap');
    const { world, attempt } = await worldOf({ a: 'touch a' });
    world.put(world.repo, { '.gitignore': '.env\n', '.env': 'REAL\n' });
    const { attempts } = await attempt('--setup', 'echo EXAMPLE > .env', '--check', `cat .env ${world.repo}/.env`);
    expect(attempts[0].checkOutput).toBe('EXAMPLE\nEXAMPLE\n[exit 0]');
  });

  test("masks the passwords of the set-up's .env in what the check prints", async () => {
    const { world, attempt } = await worldOf({ a: 'touch a' });
    world.put(world.repo, { '.gitignore': '.env\n' });
    const setup = "mkdir api; printf 'DB_PASSWORD=pear-%s\\nPORT=80\\n' 42 > api/.env";
    const { attempts } = await attempt('--setup', setup, ...checking('cat api/.env'));
    expect(attempts[0].checkOutput).toBe('DB_PASSWORD=***\nPORT=80\n[exit 0]');
  });

  test('prefers a patch that can be applied', async () => {
    const { attempt } = await worldOf({ a: 'mkdir .husky; seq 1 > .husky/pre-commit', b: 'seq 2 > new' });
    expect(await attempt('--no-judge', ...checking('true'))).toMatchObject({
      winner: 'b',
      warnings: [expect.stringContaining('protected')],
    });
  });

  test('pays no seat for a check that cannot start, and a retry goes on once it can', async () => {
    const { world, attempt } = await worldOf({ a: 'touch a' });
    const { code, error } = await attempt(...checking(`${world.home}/runner`));
    expect([code, callsIn(world)]).toEqual([1, []]);
    expect(error).toMatchObject({
      message: expect.stringContaining('runner was not found'),
      hint: expect.stringContaining('--setup'),
    });
    writeFileSync(join(world.home, 'runner'), '#!/bin/sh\n', { mode: 0o755 });
    expect(await json(world, ['runs', 'retry', 'last'])).toMatchObject({ code: 0, checkBefore: 'passed' });
  });

  test('runs a check whose script a patch makes', async () => {
    const { attempt } = await worldOf({ a: 'echo true > new.sh; chmod +x new.sh' });
    expect(await attempt(...checking('./new.sh'))).toMatchObject({ code: 0, winner: 'a' });
  });

  test('runs one check at a time, and says which', async () => {
    const { world, args } = await worldOf({ a: 'touch a', b: 'touch b' });
    const wait = 'sleep 0.2';
    const check = checking(`mkdir ${world.home}/port && { ${wait}; rmdir ${world.home}/port; }`);
    const { stderr } = await world.cli([...args, '--no-judge', '--check-timeout', '20s', ...check]);
    expect(stderr.match(/(?<=^check .*: ).*/gm).join(' ')).toBe('running passed running passed running passed');
    expect(stderr).toMatch(/check without a patch: running[\s\S]*check of b: running/);
  });

  test('tells a seat whether it can run the check', async () => {
    const { world, attempt } = await worldOf({ a: 'touch a' });
    await attempt(...checking('true && ls'), '--allow-command', 'true');
    await attempt(...checking('true -x'), '--allow-command', 'true');
    expect(callsIn(world).map(({ prompt }) => prompt.includes('You may run it'))).toEqual([false, true]);
    expect(callsIn(world)[0].prompt).toContain('You cannot run it');
  });

  test("gives the judge each author's words, and the reader the winner's", async () => {
    const { world, args } = await worldOf({ a: 'touch a; echo I GUESSED', b: 'touch b; echo I HOPED' });
    const { stdout } = await world.cli([...args, '--judge', 'b']);
    expect(stdout.match(/I (GUESSED|HOPED)/g)).toEqual([stdout.includes('patch of `a`') ? 'I GUESSED' : 'I HOPED']);
    expect(callsIn(world)[2].prompt.match(/I (GUESSED|HOPED)/g)).toHaveLength(2);
    expect(callsIn(world)[2].model).toBe('b');
    expect(await world.cli([...args, '--synthesize-with', 'b'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--judge'),
    });
  });

  test('asks no judge about patches that are the same, and refuses a budget that leaves nothing to judge', async () => {
    const { world, attempt } = await worldOf({ a: 'touch new', b: 'touch new' });
    expect((await attempt('--max-calls', '2')).code).toBe(2);
    expect([(await attempt()).winner, callsIn(world).length]).toEqual(['a', 2]);
  });
});
