import { cpSync, readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import {
  callsIn,
  configure,
  fake,
  fakeWorld,
  json,
  nothingLeftIn,
  PATIENTLY,
  readIn,
  runsFolderOf,
  shell,
} from '../support/fake';

/** Seats are told apart by model. The seat `slow` answers only once the file `go` exists. */
const GATED = `const prompt = read();
if (model === 'slow') await until('go');
if (model === 'flaky' && !fs.existsSync('go')) return fail('overloaded');
answer(prompt.includes('Write the synthesis') ? 'SYNTHESIS' : 'The answer of ' + model + ', long enough to count as a turn.');`;

const list = async (world) => JSON.parse((await world.cli(['runs', 'list', '--json'])).stdout);
const detach = async (world, ...args) => (await world.cli([...args, '--detach'])).stdout.trim();
const headerOf = (world, id) => JSON.parse(readFileSync(join(runsFolderOf(world), id, 'run.json'), 'utf8'));
const editHeader = (world, id, changes) =>
  world.put(runsFolderOf(world), { [`${id}/run.json`]: { ...headerOf(world, id), ...changes } });
const finishedCalls = (world, id, amount) =>
  vi.waitFor(async () => expect((await json(world, ['runs', 'show', id])).calls).toHaveLength(amount), PATIENTLY);
const open = (world) => world.put(world.repo, { go: '' });

describe.concurrent('saved runs', () => {
  test('are private, listed newest first, and shown by any unique start of their id', async () => {
    const world = await fakeWorld();
    const { code, stderr, ...first } = await json(world, ['ask', 'first\nquestion']);
    await world.cli(['ask', 'not kept', '--no-save']);
    await world.cli(['panel', 'second']);
    expect(await list(world)).toEqual([
      expect.objectContaining({ kind: 'panel', title: 'second' }),
      { id: first.id, kind: 'ask', status: 'ok', cwd: world.repo, startedAt: first.startedAt, title: 'first question' },
    ]);
    expect(JSON.parse((await world.cli(['runs', 'show', first.id.slice(0, 8), '--json'])).stdout)).toEqual(first);
    expect((await world.cli(['runs', 'show', first.id])).stdout).toBe('fake answer\n');
    expect((await world.cli(['runs'])).stdout).toMatch(/^ID +KIND +STATUS +STARTED +TITLE\n\w{12} +panel +ok/);
    for (const name of ['.', ...readdirSync(runsFolderOf(world), { recursive: true })]) {
      expect(statSync(join(runsFolderOf(world), name)).mode & 0o077, name).toBe(0);
    }
  });

  test('a damaged run or a newer format is reported by name, hides no other, and is not pruned', async () => {
    const world = await fakeWorld();
    const [good, broken, newer] = await Promise.all([1, 2, 3].map(async () => (await json(world, ['ask', 'go'])).id));
    world.put(runsFolderOf(world), { [`${broken}/run.json`]: '{"format":1,' });
    editHeader(world, newer, { format: 2 });
    const listed = await world.cli(['runs', 'list', '--json']);
    expect([listed.code, JSON.parse(listed.stdout).map(({ id }) => id)]).toEqual([0, [good]]);
    expect(listed.stderr).toContain(`${broken} is damaged`);
    expect(await world.cli(['runs', 'show', newer])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`${newer} has format 2`),
    });
    expect((await json(world, ['runs', 'prune', '--older-than', '0'])).removed).toEqual([good]);
  });

  test('runs of format 1 open whole', async () => {
    const world = await fakeWorld();
    const fixtures = new URL('../fixtures/runs-format-1/', import.meta.url);
    cpSync(new URL('runs', fixtures), runsFolderOf(world), { recursive: true });
    const results = JSON.parse(readFileSync(new URL('results.json', fixtures), 'utf8'));
    expect(results.map(({ kind }) => kind)).toEqual(['ask', 'panel', 'debate', 'review']);
    for (const result of results) {
      expect(await json(world, ['runs', 'show', result.id])).toMatchObject(result);
      expect((await world.cli(['runs', 'show', result.id])).stdout).toContain('Scripted');
    }
  });
});

describe.concurrent('background runs', () => {
  test("outlive their caller's process group, with stdin and files taken in", async () => {
    const world = await fakeWorld(GATED);
    const { stdout } = await shell(
      world,
      'echo piped | cli-agents ask -m claude:slow -f README.md --detach go; rm README.md; kill -KILL 0',
    );
    const id = stdout.trim();
    const waited = await world.cli(['runs', 'wait', id, '--timeout', '1']);
    expect(waited).toMatchObject({ code: 75, stdout: '', stderr: expect.stringContaining('waiting for claude:slow') });
    expect((await json(world, ['runs', 'prune', '--older-than', '0'])).removed).toEqual([]);
    open(world);
    expect(await world.cli(['runs', 'wait', id])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^The answer of slow/),
    });
    expect(callsIn(world)[0].prompt).toMatch(/# sample[\s\S]*piped/);
    expect((await json(world, ['runs', 'prune', '--older-than', '1d'])).removed).toEqual([]);
  });

  test('are validated first, and wait exits as the foreground would have', async () => {
    const world = await fakeWorld(GATED);
    expect((await world.cli(['ask', '-m', 'nope', '--detach', 'go'])).code).toBe(2);
    const started = await json(world, ['panel', '--agents', 'claude:a,claude:flaky', '--detach', 'go']);
    expect(started).toMatchObject({ code: 0, status: 'running' });
    expect(await world.cli(['runs', 'wait', started.id])).toMatchObject({
      code: 4,
      stdout: 'SYNTHESIS\n',
      stderr: expect.stringContaining('claude:flaky failed'),
    });
  });

  test('stop ends the whole tree and keeps what was finished', async () => {
    const world = await fakeWorld(GATED);
    const id = await detach(world, 'panel', '--agents', 'claude:a,claude:slow', 'go');
    await finishedCalls(world, id, 1);
    expect(await json(world, ['runs', 'stop', id])).toMatchObject({
      code: 0,
      status: 'cancelled',
      calls: [{ status: 'ok' }, { status: 'cancelled' }],
    });
    await nothingLeftIn(world);
    expect((await world.cli(['runs', 'wait', id])).code).toBe(130);
    expect((await world.cli(['runs', 'show', id])).stdout).toContain('> The answer of a');
  });

  test('one whose worker died has failed, even if its pid is in use again', async () => {
    const world = await fakeWorld(GATED);
    const id = await detach(world, 'ask', '-m', 'claude:slow', 'go');
    const { owner } = headerOf(world, id);
    expect((await list(world))[0].status).toBe('running');
    process.kill(owner.pid, 'SIGKILL');
    editHeader(world, id, { owner: { ...owner, pid: process.pid } });
    expect((await list(world))[0].status).toBe('failed');
    expect(await json(world, ['runs', 'wait', id])).toMatchObject({
      code: 1,
      status: 'failed',
      error: { code: 'interrupted' },
    });

    editHeader(world, id, { owner: { ...owner, place: 'another machine' } });
    expect((await list(world))[0].status).toBe('running');
    utimesSync(join(runsFolderOf(world), id, 'run.json'), 1, 1);
    expect((await list(world))[0].status).toBe('failed');
  });

  test("a parent call's clean-up takes its agent's background run along", async () => {
    const world = await fakeWorld(
      `if (model === 'slow') return stay(); answer(require('node:child_process').execSync('cli-agents ask -m claude:slow --detach go').toString());`,
    );
    const inner = (await shell(world, 'cli-agents ask go')).stdout.trim();
    expect(world.survivors()).toEqual([]);
    expect((await json(world, ['runs', 'show', inner])).status).toMatch(/cancelled|failed/);
  });
});

test('50 runs started at once all end up whole', async () => {
  const world = await fakeWorld();
  configure(world, 'profiles: { echo: { command: [tail, -n, 1], access: { read-only: [] } } }');
  const ids = await Promise.all(
    Array.from({ length: 50 }, (_, number) => detach(world, 'ask', '-m', 'echo', `number ${number}`)),
  );
  await vi.waitFor(
    async () => expect((await list(world)).map(({ status }) => status)).toEqual(Array(50).fill('ok')),
    PATIENTLY,
  );
  const answers = ids.map((id) => JSON.parse(readFileSync(join(runsFolderOf(world), id, 'state.json'), 'utf8')).answer);
  expect(answers).toEqual(ids.map((_, number) => `number ${number}`));
});

describe.concurrent('retry', () => {
  test.each(['SIGINT', 'SIGKILL'])('after %s makes only the missing calls', async (signal) => {
    const world = await fakeWorld(GATED);
    const { child, done } = world.startCli(['panel', '--agents', 'claude:a,claude:slow', '-o', 'out.md', 'go']);
    await vi.waitFor(
      () =>
        expect([readIn(world, 'out.md'), callsIn(world).length]).toEqual([
          expect.stringContaining('The answer of a'),
          2,
        ]),
      PATIENTLY,
    );
    const [{ id }] = await list(world);
    expect((await world.cli(['runs', 'retry', id])).stderr).toContain('still running');
    child.kill(signal);
    await done;
    await nothingLeftIn(world);
    open(world);
    expect(await world.cli(['runs', 'retry', id])).toMatchObject({ code: 0, stdout: 'SYNTHESIS\n' });
    expect(
      callsIn(world)
        .slice(2)
        .map(({ model }) => model),
    ).toEqual(['slow', 'a']);
    expect(readIn(world, 'out.md')).toMatch(/SYNTHESIS[\s\S]*answer of a[\s\S]*answer of slow/);
    expect((await world.cli(['runs', 'retry', id])).stdout).toBe('SYNTHESIS\n');
    expect(callsIn(world)).toHaveLength(4);
  });

  test('after a failed seat also repeats what depended on it, and keeps the record of both', async () => {
    const world = await fakeWorld(GATED);
    const first = await json(world, ['debate', '--agents', 'claude:a,claude:flaky', '--rounds', '2', 'go']);
    expect([first.code, first.calls.length]).toEqual([4, 5]);
    open(world);
    const second = await json(world, ['runs', 'retry', first.id]);
    expect(second).toMatchObject({ code: 0, warnings: [] });
    expect(second.calls.slice(5).map(({ model, step, round }) => `${model} ${step} ${round}`)).toEqual([
      'flaky turn 1',
      'a turn 2',
      'flaky turn 2',
      'a synthesis 2',
    ]);
    expect((await world.cli(['runs', 'show', first.id])).stdout).not.toContain('overloaded');
  });

  test('of a run that could write needs --access again', async () => {
    const world = await fakeWorld(GATED);
    const { id } = await json(world, ['ask', '-m', 'claude:flaky', '--access', 'workspace-write', 'go']);
    open(world);
    expect(await world.cli(['runs', 'retry', id])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--access workspace-write'),
    });
    expect((await world.cli(['runs', 'retry', id, '--access', 'workspace-write'])).code).toBe(0);
    expect(callsIn(world).map(({ access }) => access)).toEqual(['workspace-write', 'workspace-write']);
  });
});

describe.concurrent('follow-ups without sessions replay the text', () => {
  const counting = async () => {
    const world = await fakeWorld();
    fake(
      world,
      "const prompt = read(); console.log(prompt.includes('Write the synthesis') ? 'SYNTHESIS' : 'REPLY of ' + args[0] + ', long enough to count as a turn.');",
      'local',
    );
    configure(
      world,
      'profiles:\n  one: { command: [local, one], access: { read-only: [], workspace-write: [] } }\n  two: { command: [local, two], access: { read-only: [] } }',
    );
    return world;
  };

  test('ask, which never inherits access', async () => {
    const world = await counting();
    await world.cli(['ask', '-m', 'one', '--access', 'workspace-write', 'FIRST']);
    await world.cli(['ask', '-c', 'SECOND']);
    await world.cli(['ask', '-c', 'THIRD']);
    expect(callsIn(world)[2]).toMatchObject({
      access: 'read-only',
      prompt: expect.stringMatching(/FIRST[\s\S]*REPLY[\s\S]*SECOND[\s\S]*REPLY[\s\S]*THIRD/),
    });
    expect((await world.cli(['ask', '-c', '--cwd', 'src', 'elsewhere'])).code).toBe(2);
  });

  test('panel, also once the earlier run is gone', async () => {
    const world = await counting();
    const { id } = await json(world, ['panel', '--agents', 'one,two', 'FIRST']);
    const next = await json(world, ['panel', '--run', id, 'SECOND'], { cwd: world.home });
    expect(next).toMatchObject({ code: 0, cwd: world.repo });
    const { prompt } = callsIn(world).findLast(({ args }) => args[0] === 'two');
    expect(prompt).toMatch(/FIRST[\s\S]*REPLY of two[\s\S]*SYNTHESIS[\s\S]*SECOND/);
    expect(prompt).not.toContain('REPLY of one');
    await shell(world, `rm -r '${join(runsFolderOf(world), id)}'`);
    expect((await world.cli(['runs', 'show', next.id])).stdout).toMatch(/SECOND[\s\S]*FIRST/);
  });

  test('debate, which adds rounds', async () => {
    const world = await counting();
    await world.cli(['debate', '--agents', 'one,two', '--rounds', '2', 'FIRST']);
    const { calls } = await json(world, ['debate', '--continue', '--rounds', '1']);
    expect(calls.map(({ step, round }) => `${step} ${round}`)).toEqual(['turn 3', 'turn 3', 'synthesis 3']);
    expect(
      callsIn(world)
        .slice(5)
        .map(({ prompt }) => [prompt.includes('FIRST'), prompt.match(/REPLY/g).length]),
    ).toEqual([
      [true, 4],
      [true, 5],
      [true, 6],
    ]);
  });
});
