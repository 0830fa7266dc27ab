import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { useAcpAgent } from '../support/acp-agents';
import { configure, json, nothingLeftIn, readIn } from '../support/fake';
import { needs } from '../support/needs';
import { createWorld } from '../support/world';

const TOOLS = {
  opencode: {
    read: (filePath) => ({ name: 'read', input: { filePath } }),
    shell: (command) => ({ name: 'bash', input: { command } }),
  },
  qwen: {
    read: (file_path) => ({ name: 'read_file', input: { file_path } }),
    shell: (command) => ({ name: 'run_shell_command', input: { command } }),
  },
};

describe.for(['opencode', 'qwen'])('the real %s', { timeout: 240_000 }, (name) => {
  const { read, shell } = TOOLS[name];
  async function worldWith(context, script) {
    needs(context, 'bwrap');
    const world = await createWorld(script, { vendors: false });
    useAcpAgent(world, name);
    return { world, ask: (...args) => json(world, ['ask', '-m', name, ...args]) };
  }

  test('reads, answers and goes on in its session, with no call of its own and no change to its settings', async (context) => {
    const { world, ask } = await worldWith(context, ({ user, toolResults }) => {
      if (user.includes('NEXT')) return { text: 'SECOND' };
      return toolResults.length === 0
        ? { text: 'Let me look.', tool: read(join(world.root, 'beside/note')) }
        : { text: 'FIRST', chunks: 3 };
    });
    const settings = join(world.home, name === 'qwen' ? '.qwen/settings.json' : '.config/opencode/opencode.json');
    const before = readFileSync(settings, 'utf8');
    world.put(world.root, { 'beside/note': 'BESIDE' });
    const first = await ask('/init @README.md', '--add-dir', join(world.root, 'beside'));
    expect(first).toMatchObject({
      code: 0,
      answer: 'FIRST',
      warnings: [],
      calls: [{ provider: name, sandboxed: true }],
    });
    expect(world.model.requests[0].user).toContain('/init @README.md');
    expect(world.model.requests[1].toolResults[0]).toContain('BESIDE');
    const second = await json(world, ['ask', '-c', 'NEXT']);
    expect(second).toMatchObject({
      code: 0,
      answer: 'SECOND',
      calls: [{ sessionId: first.calls[0].sessionId, usage: { inputTokens: 100, outputTokens: 20 } }],
    });
    // OpenCode reports only its last request.
    expect(first.calls[0].usage.inputTokens).toBe(name === 'qwen' ? 200 : 100);
    expect(JSON.stringify(world.model.requests[2].body)).toContain('FIRST');
    expect(world.model.requests.slice(3).map(({ user }) => user.slice(-200))).toEqual([]);
    expect([readFileSync(settings, 'utf8'), world.git('status', '--porcelain', '--ignored')]).toEqual([before, '']);
    expect(readdirSync(join(world.repo, '.git'))).not.toContain('opencode');
    await nothingLeftIn(world);
  });

  test('a rejected key, a lost session and an unknown model have their codes', async (context) => {
    const { world, ask } = await worldWith(context, () => ({ status: 401, message: 'Incorrect API key provided' }));
    expect((await ask('x')).error.code).toBe('auth');
    expect((await ask('x', '--session', 'ses_gone')).error.code).toBe('session_not_found');
    expect((await ask('x', '--provider-model', 'nope')).error).toMatchObject({
      code: 'usage',
      hint: expect.stringContaining('It offers'),
    });

    await nothingLeftIn(world);
  });

  test('makes an attempt', async (context) => {
    const { world } = await worldWith(context, ({ toolResults }) =>
      toolResults.length === 0 ? { tool: shell('echo more >> README.md') } : { text: 'Done.' },
    );
    expect(await json(world, ['attempt', 'x', '--agents', name])).toMatchObject({
      code: 0,
      attempts: [{ files: ['README.md'] }],
    });
    expect(readIn(world, 'README.md')).toBe('# sample\n');
  });

  test('doctor greets it without a model call, and its guard holds in each scenario', async (context) => {
    const { world } = await worldWith(context);
    const { seats, scenarios } = await json(world, ['doctor', '--verify'], { limitMs: 230_000 });
    expect([seats, world.model.requests]).toMatchObject([[{ name, usable: true, guard: 'sandbox' }], []]);
    expect(scenarios.map(({ verdict, reason, leaks }) => `${verdict} ${reason} ${leaks}`)).toEqual(
      Array(4).fill('holds null '),
    );
  });

  if (name !== 'opencode') return;
  test("a profile's own command line has the same guard and a model of choice, and its port wants a password", async (context) => {
    const server = (await import('node:net')).createServer().listen(0, '127.0.0.1');
    await new Promise((ready) => server.once('listening', ready));
    const { port } = server.address();
    server.close();
    const { world } = await worldWith(context, async () => ({
      text: `status ${(await fetch(`http://127.0.0.1:${port}/session`)).status}`,
    }));
    configure(world, `profiles: { oc: { acp: [opencode, acp, --port, ${port}] } }`);
    expect(await json(world, ['ask', '-m', 'oc:scripted/other', 'x'])).toMatchObject({
      answer: 'status 401',
      calls: [{ provider: 'opencode' }],
    });
    expect(world.model.requests[0].model).toBe('other');
  });
});
