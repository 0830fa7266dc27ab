import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { callsIn, configure, fakeWorld, json, nothingLeftIn, PATIENTLY, runsFolderOf, shell } from '../support/fake';
import { detach, editHeader, finishedCalls, GATED, headerOf, list, open } from './support';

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
