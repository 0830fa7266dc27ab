import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { json } from '../support/fake';
import { needs } from '../support/needs';
import { worldOf } from './seats';

const FILE = '.cli-agents.yaml';

function commitFile(world, attempt: object) {
  world.put(world.repo, { [FILE]: JSON.stringify({ attempt }), '.gitignore': 'made\n' });
  world.git('add', '--all');
  world.git('commit', '-qm', 'Settings');
}

test("the repository's set-up and check have the user's rights only by --unsandboxed-check", async (context) => {
  needs(context, 'bwrap');
  const { world, args } = await worldOf({ a: 'test -f ../made && git config core.pager >pager; echo x >new' });
  const escapes = ['setup', 'check'].map((name) => join(world.home, name));
  commitFile(world, {
    setup: `touch ${escapes[0]}; git config core.pager planted; touch made`,
    check: `touch ${escapes[1]} 2>/dev/null; test -f made && test -f src/new && test -f src/pager`,
  });
  const attempt = (...more) => json(world, [...args, ...more], { cwd: join(world.repo, 'src') });
  const patch = async () => (await world.cli(['runs', 'diff', 'last'])).stdout;

  expect(await attempt()).toMatchObject({ code: 0, checkBefore: 'failed', attempts: [{ check: 'passed' }] });
  expect(await patch()).not.toContain('planted');
  expect((await json(world, ['runs', 'retry', 'last', '--check', 'test -f ../made'])).code).toBe(0);
  expect(escapes.filter(existsSync)).toEqual([]);

  expect((await attempt('--unsandboxed-check')).code).toBe(0);
  expect(escapes.filter(existsSync)).toEqual(escapes);
  expect(await patch()).toContain('planted');
});

test('neither the working copy nor a seat changes the check, and none turns it off', async () => {
  const { world, attempt } = await worldOf({ a: `echo 'attempt: { check: "true" }' >${FILE}` });
  commitFile(world, { check: 'false' });
  rmSync(join(world.repo, FILE));
  const result = await attempt('--unsandboxed-check');
  expect(result.attempts).toMatchObject([{ check: 'failed' }]);
  expect(result.stderr).toMatch(/missing from the working copy.*From \S+ check false.*patch of a edits/s);
  expect(await attempt('--check', 'none')).toMatchObject({ code: 0, attempts: [{ check: null }] });
});
