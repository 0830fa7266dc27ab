import { ProgressNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, test } from 'vitest';
import { callsIn, fakeWorld, nothingLeftIn } from '../support/fake';
import { connect } from '../support/mcp';

const AGENT = `const prompt = read();
if (prompt.includes('SLOW')) await until('go');
answer(prompt.includes('"findings"') ? JSON.stringify({ summary: 'Fine.', findings: [] }) : 'An answer.');`;

describe.concurrent('the MCP server', () => {
  test('offers its tools, with only the listed arguments, and says that they are read-only', async () => {
    const { tools } = await connect(await fakeWorld());
    expect(tools.map(({ name }) => name)).toEqual([
      'ask',
      'panel',
      'debate',
      'review',
      'wait',
      'stop',
      'runs',
      'show',
      'findings',
      'dismiss',
    ]);
    const names = new Set(tools.flatMap(({ inputSchema }) => Object.keys(inputSchema.properties)));
    const allowed = `prompt topic focus model agents synthesizeWith rounds systemprompt effort cwd base commit staged uncommitted run
      timeout choices plan access id waitSeconds offset head minSeats noRules path verify verifyWith whole from noConventions maxCalls
      maxTotalTokens search kind limit since findings reason noRepoConfig`;
    expect(names).toEqual(new Set(allowed.split(/\s+/)));
    expect(tools.filter(({ annotations }) => !annotations.readOnlyHint).map(({ name }) => name)).toEqual([
      'stop',
      'dismiss',
    ]);
  });

  test("a review obeys the repository's settings, and says so", async () => {
    const world = await fakeWorld(AGENT);
    world.put(world.repo, { '.cli-agents.yaml': 'review: { exclude: README.md }' });
    world.git('add', '--all');
    world.git('commit', '-qm', 'Settings');
    world.put(world.repo, { 'README.md': 'changed\n' });
    const { call } = await connect(world);
    expect((await call('review', { uncommitted: true })).text).toContain('From .cli-agents.yaml: exclude README.md');
    expect(callsIn(world)).toHaveLength(0);
    expect((await call('review', { uncommitted: true, noRepoConfig: true })).text).not.toContain('.cli-agents.yaml');
    expect(callsIn(world)).toHaveLength(1);
  });

  test('runs each kind of job, and a follow-up', async () => {
    const world = await fakeWorld(AGENT);
    world.put(world.repo, { 'README.md': 'changed\n' });
    const { call } = await connect(world);
    const asked = await call('ask', { prompt: '-' });
    expect(asked).toMatchObject({
      isError: false,
      status: 'ok',
      answer: 'An answer.',
      text: expect.stringContaining('An answer.'),
    });
    expect(await call('ask', { prompt: 'more', run: asked.id })).toMatchObject({ status: 'ok' });
    expect(await call('panel', { topic: 't', agents: ['claude', 'claude'] })).toMatchObject({
      kind: 'panel',
      status: 'ok',
    });
    const unneeded = { agents: [], run: '', synthesizeWith: '', cwd: '' };
    expect(await call('debate', { topic: 't', rounds: 1, ...unneeded })).toMatchObject({
      kind: 'debate',
      status: 'ok',
    });
    expect(await call('review', { uncommitted: true })).toMatchObject({ kind: 'review', status: 'ok', findings: [] });
    expect((await call('runs', {})).runs.map(({ kind }) => kind)).toEqual(['review', 'debate', 'panel', 'ask', 'ask']);
  });

  test('hands back a long job by id, with progress, and the job outlives the server', async () => {
    const world = await fakeWorld(AGENT);
    const first = await connect(world);
    const progress = [];
    // `onprogress` only asks for them: on a busy machine it misses one that is read together with the reply.
    first.client.setNotificationHandler(ProgressNotificationSchema, ({ params }) => {
      progress.push(params.message);
    });
    const started = await first.call('ask', { prompt: 'SLOW', waitSeconds: 1 }, { onprogress: () => {} });
    expect(started).toMatchObject({ isError: false, status: 'running', text: expect.stringContaining('wait tool') });
    expect(progress.at(-1)).toContain('still running');
    const other = await first.call('ask', { prompt: 'SLOW', waitSeconds: 0 });
    expect(await first.call('stop', { id: other.id })).toMatchObject({ isError: false, status: 'cancelled' });
    await first.client.close();
    world.put(world.repo, { go: '' });
    expect(await (await connect(world)).call('wait', { id: started.id })).toMatchObject({
      status: 'ok',
      answer: 'An answer.',
    });
  });

  test('refuses what would reach a file, an option or more access, each with a remedy', async () => {
    const world = await fakeWorld(AGENT);
    const { call } = await connect(world);
    for (const [tool, args, words] of [
      ['ask', { prompt: 'p', output: 'written' }, /output/],
      ['ask', { prompt: 'p', config: 'c.yaml' }, /config/],
      ['ask', { prompt: 'p', systemprompt: './README.md' }, /role's name/],
      ['ask', { prompt: 'p', access: 'workspace-write' }, /--allow-write/],
      ['ask', { prompt: 'p', model: 'claude:--settings=x' }, /model's name/],
      ['ask', { prompt: 'p', effort: '--x' }, /effort/],
      ['ask', { prompt: 'p', model: 'codex' }, /npm install/],
      ['review', { base: '--output=written' }, /--output=written/],
      ['review', { commit: '--output=written' }, /--output=written/],
      ['wait', { id: '../..' }, /no run/],
    ]) {
      expect(await call(tool, args)).toMatchObject({ isError: true, text: expect.stringMatching(words) });
    }
    expect([callsIn(world), world.has('written')]).toEqual([[], false]);
  });

  test('with --allow-write gives workspace-write when asked, and never inherit', async () => {
    const world = await fakeWorld(AGENT);
    const { call, tools } = await connect(world, ['--allow-write']);
    expect(tools.filter(({ annotations }) => annotations.destructiveHint).map(({ name }) => name)).toEqual([
      'ask',
      'panel',
      'debate',
      'attempt',
      'fix',
    ]);
    await call('ask', { prompt: 'p' });
    await call('ask', { prompt: 'p', access: 'workspace-write' });
    expect((await call('ask', { prompt: 'p', access: 'inherit' })).isError).toBe(true);
    expect(callsIn(world).map(({ access }) => access)).toEqual(['read-only', 'workspace-write']);
  });

  test("an agent's failure is a tool error, and the server ends with its stdin", async () => {
    const world = await fakeWorld("fail('Not logged in');");
    const { call, client } = await connect(world);
    expect(await call('ask', { prompt: 'p' })).toMatchObject({
      isError: true,
      status: 'failed',
      text: expect.stringContaining('claude auth login'),
    });
    await client.close();
    expect(await world.cli(['mcp'], { input: '' })).toMatchObject({ code: 0, stdout: '' });
    await nothingLeftIn(world);
  });
});
