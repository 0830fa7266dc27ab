import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { callsIn, fake, json, nothingLeftIn, PATIENTLY, shell } from '../support/fake';
import { connect } from '../support/mcp';
import { needs } from '../support/needs';
import { createWorld } from '../support/world';
import { checking, copiesIn, fingerprint, worldOf } from './seats';

const column = (result, field) => result.attempts.map((each) => each[field]);

describe.concurrent('the copies', () => {
  test('start from the working tree as it is, and leave the repository untouched', async () => {
    const { world, attempt } = await worldOf({
      a: 'cat README.md staged loose > seen; ls >> seen; git add -A; git commit -qm mine; git branch other; git tag t',
    });
    await shell(
      world,
      `echo s > README.md; git stash -q; echo edited > README.md; echo staged > staged; git add staged
       echo loose > loose; echo ignored > .gitignore; touch ignored; rm -r src`,
    );
    const before = fingerprint(world);
    expect(await attempt()).toMatchObject({ code: 0, winner: 'a', attempts: [{ files: ['seen'], check: null }] });
    const added = (await world.cli(['runs', 'diff', 'last'])).stdout.match(/(?<=^\+)\w.*/gm);
    expect(added).toEqual(['edited', 'staged', 'loose', 'README.md', 'loose', 'seen', 'staged']);
    expect(fingerprint(world)).toEqual(before);
    expect(copiesIn(world)).toEqual([]);
  });

  test('are worked in at the same time, from the same subfolder', async () => {
    const meet = (own, other) => `touch ~/${own}; until [ -e ~/${other} ]; do sleep 0.05; done; touch ${own}`;
    const { world, attempt } = await worldOf({ a: meet('a', 'b'), b: meet('b', 'a') });
    expect(column(await attempt('--cwd', join(world.repo, 'src')), 'files')).toEqual([['src/a'], ['src/b']]);
  });

  test('work in a repository without a commit, and outside one there is a clear error', async () => {
    const { world, attempt } = await worldOf({ a: 'echo more >> README.md' });
    await shell(world, 'rm -rf .git');
    expect(await attempt()).toMatchObject({ code: 2, error: { message: expect.stringContaining('repository') } });
    world.git('init', '-q');
    expect(await attempt()).toMatchObject({ code: 0, attempts: [{ files: ['README.md'], additions: 1 }] });
  });

  test('what the set-up and the check make is no part of a patch', async () => {
    const { attempt } = await worldOf({ a: 'cp made/tool used; touch made/cache' });
    const setup = 'mkdir made; echo x > made/tool; echo y >> README.md';
    const result = await attempt('--setup', setup, ...checking('touch report; test -e used'));
    expect(result).toMatchObject({ code: 0, attempts: [{ files: ['used'], check: 'passed' }] });
  });

  test('a set-up that fails costs no call', async () => {
    const { world, attempt } = await worldOf({ a: 'touch a' });
    const result = await attempt('--setup', 'echo no registry >&2; exit 7');
    expect(result.error.message).toMatch(/--setup failed:\nno registry\n\[exit 7\]/);
    expect([result.code === 0, callsIn(world), copiesIn(world)]).toEqual([false, [], []]);
  });

  test('after kill -9 they are gone, and a retry makes only the missing attempt, from the same start', async () => {
    const { world, args } = await worldOf({
      a: 'cp loose from-a',
      b: '[ -e ~/go ] || sleep 25; cp loose from-b',
    });
    world.put(world.repo, { loose: 'as it was\n' });
    const started = world.startCli([...args, '--no-judge', ...checking('ls from-*')]);
    await vi.waitFor(async () => {
      expect(column(await json(world, ['runs', 'show', 'last']), 'check')).toEqual(['passed', null]);
      expect(callsIn(world)).toHaveLength(2);
    }, PATIENTLY);
    expect(copiesIn(world)).not.toEqual([]);
    started.child.kill('SIGKILL');
    await nothingLeftIn(world);
    await vi.waitFor(() => expect(copiesIn(world)).toEqual([]), PATIENTLY);
    expect((await world.cli(['runs', 'diff', 'last', '--seat', 'a'])).stdout).toContain('+as it was');

    world.put(world.repo, { loose: 'edited since\n' });
    world.put(world.home, { go: '' });
    expect(await json(world, ['runs', 'retry', 'last'])).toMatchObject({ code: 0, winner: 'a' });
    expect(
      callsIn(world)
        .map(({ model }) => model)
        .sort(),
    ).toEqual(['a', 'b', 'b']);
    expect((await world.cli(['runs', 'diff', 'last', '--seat', 'b'])).stdout).toContain('+as it was');
  });

  test('a run that is stopped keeps the work so far', async () => {
    const { world, args } = await worldOf({ a: 'echo half > half; touch ~/ready; sleep 25' });
    const { id } = await json(world, [...args, '--detach']);
    await vi.waitFor(() => expect(existsSync(join(world.home, 'ready'))).toBe(true), PATIENTLY);
    await world.cli(['runs', 'stop', id]);
    expect(await world.cli(['runs', 'diff', id, '--seat', 'a'])).toMatchObject({
      stdout: expect.stringContaining('+half'),
      stderr: expect.stringContaining('was not finished'),
    });
    expect((await world.cli(['runs', 'apply', id])).code).toBe(2);
  });
});

describe.concurrent('the check', () => {
  test('can write only its copy, unlike an unsandboxed one', async (context) => {
    needs(context, 'bwrap');
    const { world, attempt } = await worldOf({ a: 'touch a' });
    const check = `touch ${world.repo}/escaped ${world.home}/escaped; touch inside`;
    const escapes = () => [world.repo, world.home].map((folder) => existsSync(join(folder, 'escaped')));
    expect(column(await attempt('--check', check), 'check')).toEqual(['passed']);
    expect(escapes()).toEqual([false, false]);
    await attempt(...checking(check));
    expect(escapes()).toEqual([true, true]);
  });

  test('is refused before any call where there is no sandbox', async () => {
    const world = await createWorld(undefined, { vendors: false, without: ['bwrap'] });
    fake(world, "read(); answer('x');");
    const { code, stderr } = await world.cli(['attempt', 'x', '--agents', 'claude', '--check', 'true']);
    expect([code, callsIn(world)]).toEqual([2, []]);
    expect(stderr).toContain('--unsandboxed-check');
  });

  test('has a time limit, and leaves nothing running', async () => {
    const { world, attempt } = await worldOf({ a: 'touch a' });
    const result = await attempt(...checking('sleep 25 & sleep 25'), '--check-timeout', '1s');
    expect(result).toMatchObject({ code: 3, winner: null });
    expect(result.attempts[0].checkOutput).toContain('--check-timeout');
    await nothingLeftIn(world);
  });

  test('gives a seat that failed its output and another go, and no other seat', async () => {
    const { world, attempt } = await worldOf({
      a: 'case "$PROMPT" in *MISSING*) touch wanted;; *) touch first;; esac',
      b: 'touch wanted',
    });
    const check = checking('touch litter; test -e wanted || { echo MISS""ING; exit 1; }');
    const result = await attempt(...check, '--rounds', '3', '--no-judge');
    expect(column(result, 'files')).toEqual([['first', 'wanted'], ['wanted']]);
    expect([result.winner, callsIn(world).length]).toEqual(['b', 3]);
    expect(callsIn(world)[0].prompt).toContain(check[1]);
    expect(callsIn(world)[2].prompt).not.toMatch(/\{\w+\}/);
  });

  test('a patch that edits, moves or deletes tests is flagged, and one that only adds to them is not', async () => {
    const { world, attempt } = await worldOf({
      a: 'echo > sum.test.js',
      b: 'mv sum.test.js gone',
      c: 'rm sum.test.js',
      d: 'echo x > new.test.js; echo more >> sum.test.js; printf "\\nmore" >> bare.test.js',
    });
    world.put(world.repo, { 'sum.test.js': 'assert(sum(1, 2) === 3);\n', 'bare.test.js': 'no ending' });
    const flagged = ['sum.test.js'];
    expect(column(await attempt(), 'editedTests')).toEqual([flagged, flagged, flagged, []]);
  });
});

describe.concurrent('the winner and the exit code', () => {
  const [large, small, wrong] = ['seq 9 > ok', 'seq 2 > ok', 'touch wrong'];
  const check = checking('test -e ok');
  test.for([
    ['the smallest that passed', { a: large, b: small, c: wrong }, [...check, '--no-judge'], 0, 'b'],
    ['none, with neither judge nor check', { a: large, b: small }, ['--no-judge'], 0, null],
    ['the only one that passed, with no judge asked', { a: wrong, b: small }, check, 0, 'b'],
    ['every patch failed', { a: wrong, b: wrong }, check, 3, null],
    ['no patch', { a: 'true', b: 'true' }, check, 1, null],
    ['every seat failed', { a: 'false', b: 'touch ok; false' }, check, 1, null],
    ['one seat failed', { a: 'touch ok; false', b: small }, check, 4, 'b'],
    ['one seat changed nothing', { a: 'true', b: small }, check, 0, 'b'],
  ])('%s', async ([, lines, options, code, winner]) => {
    const { world, attempt } = await worldOf(lines);
    expect(await attempt(...options)).toMatchObject({ code, winner });
    expect(callsIn(world)).toHaveLength(Object.keys(lines).length);
  });

  test('the judge is read-only, and cannot choose a patch that failed', async () => {
    const failed = '/the patch of ([^;]*); it failed/.exec(prompt)[1]';
    const { world, attempt } = await worldOf({ a: wrong, b: large, c: small }, `choose(${failed});`);
    expect(await attempt(...check)).toMatchObject({
      code: 0,
      winner: 'c',
      stderr: expect.stringContaining('no ruling'),
    });
    expect(callsIn(world).at(-1).access).toBe('read-only');
    expect(callsIn(world)[0].access).toBe('workspace-write');
  });

  test('a judge that rambles around its ruling is understood', async () => {
    const ruling = `const winner = /the patch of ([^;]*); it passed[^+]*(\\+.*\\n|@@.*\\n)*\\+9/.exec(prompt)[1];
      answer('Let me think.\\n\`\`\`json\\n' + JSON.stringify({ reason: winner + ' does more.', winner }) + '\\n\`\`\`\\nHope this helps!');`;
    const { attempt } = await worldOf({ a: small, b: large }, ruling);
    expect(await attempt(...check)).toMatchObject({ code: 0, winner: 'b', warnings: [] });
  });

  test('a retry after a failed judge asks only the judge', async () => {
    const ruling = "fs.existsSync(process.env.HOME + '/go') ? choose(eligible[0]) : fail('Out of order.');";
    const { world, attempt } = await worldOf({ a: small, b: large }, ruling);
    expect(await attempt()).toMatchObject({ code: 4, winner: null });
    world.put(world.home, { go: '' });
    const result = await json(world, ['runs', 'retry', 'last']);
    expect([result.code, callsIn(world).length]).toEqual([0, 4]);
  });

  test('the terminal has the table, the recommendation and the command', async () => {
    const { world, args } = await worldOf({ a: wrong, b: small });
    const { stdout } = await world.cli([...args, ...check]);
    expect(stdout).toMatch(/^SEAT +FILES +LINES +CHECK +TIME +TOKENS\na +1 +\+0 -0 +failed.*\nb +1 +\+2 -0 +passed/);
    expect(stdout).toMatch(/the check failed[\s\S]*Recommended: the patch of `b`[\s\S]*cli-agents runs apply \w+\n$/);
  });
});

test('MCP offers it only with --allow-write, and without the commands', async () => {
  const { world } = await worldOf({ a: 'touch a' });
  const plain = await connect(world);
  expect(plain.tools.map(({ name }) => name)).not.toContain('attempt');
  const { tools, call } = await connect(world, ['--allow-write']);
  const { properties } = tools.find(({ name }) => name === 'attempt').inputSchema;
  expect(Object.keys(properties).filter((name) => /setup|check|command/i.test(name))).toEqual([]);
  expect(Object.keys(properties).filter((name) => /judge|synth/i.test(name))).toEqual(['judge']);
  expect(tools.filter(({ name }) => /apply/.test(name))).toEqual([]);
  expect(await call('attempt', { task: 'x', agents: ['a'], setup: 'touch ~/ran' })).toMatchObject({ isError: true });
  expect(await call('attempt', { task: 'x', agents: ['a'], judge: 'a' })).toMatchObject({
    isError: false,
    text: expect.stringContaining('diff --git'),
  });
  expect([world.has('a'), existsSync(join(world.home, 'ran'))]).toEqual([false, false]);
});
