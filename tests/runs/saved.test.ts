import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fake, fakeWorld, json, runsFolderOf } from '../support/fake';
import { editHeader, list } from './support';

describe.concurrent('saved runs', () => {
  test('are private, listed newest first, and shown by any unique start of their id', async () => {
    const world = await fakeWorld();
    const { code, stderr, ...first } = await json(world, ['ask', 'first\nquestion']);
    await world.cli(['ask', 'not kept', '--no-save']);
    await world.cli(['panel', 'second']);
    expect(await list(world)).toEqual([
      expect.objectContaining({ kind: 'panel', title: 'second' }),
      {
        id: first.id,
        kind: 'ask',
        status: 'ok',
        repository: world.repo,
        agents: ['claude'],
        outcome: 'answered',
        cwd: world.repo,
        startedAt: first.startedAt,
        title: 'first question',
      },
    ]);
    expect(JSON.parse((await world.cli(['runs', 'show', first.id.slice(0, 8), '--json'])).stdout)).toEqual(first);
    expect((await world.cli(['runs', 'show', first.id])).stdout).toBe('fake answer\n');
    expect((await world.cli(['runs'])).stdout).toMatch(
      /^ID +KIND +STATUS +STARTED +REPOSITORY +AGENTS +OUTCOME +TITLE\n\w{12} +panel +ok/,
    );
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

  test('a field from a newer version is named, and outlives a retry', async () => {
    const world = await fakeWorld("read(); fail('scripted failure');");
    const { id } = await json(world, ['ask', 'go']);
    const saved = (name) => JSON.parse(readFileSync(join(runsFolderOf(world), id, name), 'utf8'));
    const state = saved('state.json');
    world.put(join(runsFolderOf(world), id), {
      'run.json': { ...saved('run.json'), label: 'a' },
      'job.json': { ...saved('job.json'), plan: 'b' },
      'state.json': { ...state, mood: 'c', calls: [{ ...state.calls[0], region: 'd' }] },
    });
    const warning = expect.stringMatching(/newer version.*label, plan, (mood, calls.region|calls.region, mood)/);
    expect((await json(world, ['runs', 'show', id])).warnings).toEqual([warning]);
    fake(world, "read(); answer('whole');");
    expect(await json(world, ['runs', 'retry', id])).toMatchObject({ answer: 'whole', warnings: [warning] });
    expect([saved('run.json').label, saved('job.json').plan]).toEqual(['a', 'b']);
    expect(saved('state.json')).toMatchObject({ mood: 'c', calls: [{ region: 'd' }, { status: 'ok' }] });
  });

  test('a kind or a value from a newer version is listed, and is not called damage', async () => {
    const world = await fakeWorld();
    const [kind, value] = await Promise.all([1, 2].map(async () => (await json(world, ['ask', 'go'])).id));
    editHeader(world, kind, { kind: 'poll' });
    const job = JSON.parse(readFileSync(join(runsFolderOf(world), value, 'job.json'), 'utf8'));
    world.put(runsFolderOf(world), { [`${value}/job.json`]: { ...job, access: 'append-only' } });
    expect((await list(world)).map((run) => run.kind).sort()).toEqual(['ask', 'poll']);
    for (const id of [kind, value]) {
      const { stderr } = await world.cli(['runs', 'show', id]);
      expect(stderr).toContain('from a newer version');
      expect(stderr).not.toContain('damaged');
    }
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
