import { createHash } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { configure, linkCli, requestsOf } from '../support/fake';
import { needsPinned } from '../support/needs';
import { createWorld, PROJECT_ROOT } from '../support/world';

/** The host's model calls the tool once; the other vendor's model answers. */
async function hostedBy(host, tool) {
  const world = await createWorld(({ vendor, toolResults }) => {
    if (vendor !== host) return { text: `The scripted opinion of ${vendor}.` };
    return toolResults.length === 0 ? { tool } : { text: 'done' };
  });
  linkCli(world);
  return world;
}

/** Otherwise Codex starts its turn without a server that is slow to start. The server's table is the last. */
const requireServer = (world) => appendFileSync(join(world.home, '.codex/config.toml'), '\nrequired = true\n');

describe.concurrent('from inside other agents', () => {
  test('Claude Code asks Codex through the MCP server', async (context) => {
    needsPinned(context, 'an older host starts its turn before its MCP servers are ready');
    const world = await hostedBy('claude', {
      name: 'mcp__cli-agents__ask',
      input: { prompt: 'Well?', model: 'codex' },
    });
    expect((await world.run('claude', 'mcp add --scope user cli-agents -- cli-agents mcp'.split(' '))).code).toBe(0);
    expect((await world.run('claude', ['-p', '--allowedTools', 'mcp__cli-agents'], { input: 'go' })).code).toBe(0);
    expect(requestsOf(world).at(-1).toolResults[0]).toContain('The scripted opinion of codex.');
  });

  test('Codex, from its default sandbox, asks Claude Code through the MCP server', async (context) => {
    needsPinned(context, 'an older host starts its turn before its MCP servers are ready');
    const input = 'text(await tools.mcp__cli_agents__ask({ prompt: "Well?", model: "claude" }))';
    const world = await hostedBy('codex', { name: 'exec', namespace: 'functions', input });
    expect((await world.run('codex', 'mcp add cli-agents -- cli-agents mcp'.split(' '))).code).toBe(0);
    requireServer(world);
    // Codex gives a server only the variables that are named.
    const config = readFileSync(join(world.home, '.codex/config.toml'), 'utf8');
    const passed = `[mcp_servers.cli-agents]\nenv_vars = ${JSON.stringify(Object.keys(world.env))}`;
    world.put(world.home, { '.codex/config.toml': config.replace('[mcp_servers.cli-agents]', passed) });
    expect((await world.run('codex', ['exec', '-'], { input: 'go' })).code).toBe(0);
    expect(requestsOf(world).at(-1).toolResults[0]).toContain('The scripted opinion of claude.');
  });

  test.for(['claude', 'codex', 'gemini'])(
    '%s is recognised, and its model can read a long reply and a remedy',
    async (host, context) => {
      needsPinned(context, 'an older host starts its turn before its MCP servers are ready');
      const toolCall = (model: string) => {
        const input = { prompt: 'Well?', model, waitSeconds: 3000 };
        if (host === 'claude') return { name: 'mcp__cli-agents__ask', input };
        if (host === 'gemini') return { name: 'mcp_cli-agents_ask', input: { ...input, wait_for_previous: true } };
        return {
          name: 'exec',
          namespace: 'functions',
          input: `text((await tools.mcp__cli_agents__ask(${JSON.stringify(input)})).structuredContent)`,
        };
      };
      const steps = [{ tool: toolCall('long') }, { tool: toolCall('missing') }, { text: 'done' }];
      const world = await createWorld(({ toolResults }) => steps[toolResults.length]);
      linkCli(world);
      const profile = (...command) => ({ command, access: { 'read-only': [] } });
      configure(
        world,
        JSON.stringify({
          profiles: { long: profile('sh', '-c', 'echo START; seq 40000'), missing: profile('absent') },
        }),
      );
      world.put(world.home, { '.gemini/trustedFolders.json': { [world.repo]: 'TRUST_FOLDER' } });
      const [adding, running, remedy] = {
        claude: ['--scope user cli-agents --', '-p --allowedTools mcp__cli-agents', 'claude mcp add'],
        codex: ['cli-agents --', 'exec -', 'env_vars'],
        gemini: ['--scope user cli-agents', '--yolo', '.gemini/settings.json'],
      }[host];
      expect((await world.run(host, `mcp add ${adding} cli-agents mcp`.split(' '))).code).toBe(0);
      if (host === 'codex') requireServer(world);
      const { code, stderr } = await world.run(host, running.split(' '), { input: 'go' });
      expect([code, stderr]).toEqual([0, expect.not.stringMatching(/union/i)]);
      const [long, missing] = requestsOf(world).at(-1).toolResults;
      expect(long).toMatch(/START[\s\S]*show tool/);
      expect(missing).toContain(remedy);
    },
  );

  test('all three find the installed skill, and Gemini CLI the MCP server', async () => {
    const world = await createWorld();
    linkCli(world);
    world.put(world.home, { '.gemini/trustedFolders.json': { [world.repo]: 'TRUST_FOLDER' } });
    expect((await world.cli(['skill', 'install'])).code).toBe(0);
    expect((await world.run('gemini', 'mcp add --scope user cli-agents cli-agents mcp'.split(' '))).code).toBe(0);
    for (const [vendor, ...args] of [
      ['claude', '-p'],
      ['codex', 'exec', '-'],
      ['gemini', '--yolo'],
    ]) {
      await world.run(vendor, args, { input: 'go' });
      expect(requestsOf(world).at(-1).vendor).toBe(vendor);
      expect(JSON.stringify(requestsOf(world).at(-1).body)).toMatch(
        /Get a second opinion from another vendor|cli-agents\/SKILL\.md/,
      );
    }
    expect(requestsOf(world).at(-1).tools).toContain('mcp_cli-agents_panel');
  });

  test('skill install replaces an earlier release’s copy, but not an edited one', async () => {
    const world = await createWorld(undefined, { vendors: false });
    const skill = (await world.cli(['skill'])).stdout;
    const [earlier, edited] = ['.claude/skills/cli-agents', '.agents/skills/cli-agents'];
    const digest = createHash('sha256').update('earlier').digest('hex');
    world.put(world.home, {
      [`${earlier}/SKILL.md`]: 'earlier',
      [`${earlier}/.installed`]: digest,
      [`${edited}/SKILL.md`]: 'mine',
      [`${edited}/.installed`]: digest,
    });
    expect((await world.cli(['skill', 'install'])).stderr).toContain('was edited');
    expect([earlier, edited].map((folder) => readFileSync(join(world.home, folder, 'SKILL.md'), 'utf8'))).toEqual([
      skill,
      'mine',
    ]);
  });

  test('skill install reports a folder that it cannot write to, and goes on with the others', async () => {
    const world = await createWorld(undefined, { vendors: false });
    world.put(world.home, { '.claude': 'a file' });
    expect(await world.cli(['skill', 'install'])).toMatchObject({
      code: 1,
      stdout: `Installed: ${join(world.home, '.agents/skills/cli-agents/SKILL.md')}\n`,
      stderr: expect.stringMatching(/^error: The skill cannot be installed in .*\.claude.*\nhint: .*\n$/),
    });
  });

  test('the plugin is valid, and installs from its marketplace', async () => {
    const world = await createWorld();
    const copy = join(world.root, 'plugin');
    await world.run('sh', ['-c', `mkdir '${copy}' && cp -r .claude-plugin skills '${copy}'`], { cwd: PROJECT_ROOT });
    const plugin = (...args) => world.run('claude', ['plugin', ...args]);
    for (const manifest of ['plugin.json', 'marketplace.json']) {
      expect(await plugin('validate', join(copy, '.claude-plugin', manifest))).toMatchObject({
        code: 0,
        stdout: expect.stringMatching(/Validation passed\n/),
      });
    }
    expect((await plugin('marketplace', 'add', copy)).code).toBe(0);
    expect((await plugin('install', 'cli-agents@cli-agents')).code).toBe(0);
    const versionIn = (file) => JSON.parse(readFileSync(join(PROJECT_ROOT, file), 'utf8')).version;
    expect(versionIn('.claude-plugin/plugin.json')).toBe(versionIn('package.json'));
  });
});
