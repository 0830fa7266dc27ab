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
    expect(attempts[0].checkOutput).toBe('EXAMPLE\n[exit 0]');
  });

  test('prefers a patch that can be applied', async () => {
    const { attempt } = await worldOf({ a: 'mkdir .husky; seq 1 > .husky/pre-commit', b: 'seq 2 > new' });
    expect(await attempt('--no-synthesis', ...checking('true'))).toMatchObject({
      winner: 'b',
      warnings: [expect.stringContaining('protected')],
    });
  });

  test('spends no round on a check that cannot start, and says why it failed', async () => {
    const { world, args } = await worldOf({ a: 'touch a' });
    const { code, stdout } = await world.cli([...args, '--rounds', '3', ...checking('npmm test')]);
    expect([code, callsIn(world).length]).toEqual([3, 1]);
    expect(stdout).toMatch(/npmm: .*not found/);
  });

  test('asks no judge about patches that are the same, and refuses a budget that leaves nothing to judge', async () => {
    const { world, attempt } = await worldOf({ a: 'touch new', b: 'touch new' });
    expect((await attempt('--max-calls', '2')).code).toBe(2);
    expect([(await attempt()).winner, callsIn(world).length]).toEqual(['a', 2]);
  });
});
