// The user's sign-in, default model and deny rules survive the guard, and their secrets go nowhere.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createTryingWorld, read, shell } from '../support/attempts';
import { createWorld } from '../support/world';

const SECRET = 'own-secret-0123456789';
const FILES = { 'private.txt': 'private-words', 'open.txt': 'open-words' };
const READ_BOTH = [read('private.txt'), read('open.txt')];

function expectDenyRuleKept({ code, results }) {
  expect(code).toBe(0);
  expect(results[0]).not.toContain('private-words');
  expect(results[1]).toContain('open-words');
}

const textUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join('\n');

async function expectSecretKept(world, ask, options) {
  const info = await world.cli([...ask, '--info'], options);
  expect(info.code).toBe(0);
  expect(info.stdout + info.stderr).not.toContain(SECRET);
  const saved = textUnder(join(world.home, '.local/state/cli-agents'));
  expect(saved).toContain('scripted answer');
  expect(saved).not.toContain(SECRET);
  expect(textUnder(world.tmp)).not.toContain(SECRET);
}

describe.concurrent("the user's set-up", () => {
  test('claude: a moved folder, a key and an address in the settings, the model and deny rules', async () => {
    const world = await createTryingWorld();
    const settings = {
      env: { ANTHROPIC_AUTH_TOKEN: SECRET, ANTHROPIC_BASE_URL: `${world.model.url}/own`, API_TIMEOUT_MS: 60000 },
      model: 'claude-sonnet-4-5',
      language: 7,
      permissions: { deny: ['Read(./private.txt)', 'Read(/../repo/relative.txt)'] },
    };
    world.put(world.root, {
      'moved/settings.json': `\ufeff${JSON.stringify(settings, null, 2).replaceAll('\n', '\r\n')}`,
    });
    world.put(world.repo, { ...FILES, 'relative.txt': 'relative-words' });
    const ask = ['ask', '-m', 'claude', 'go'];
    const options = { env: { CLAUDE_CONFIG_DIR: join(world.root, 'moved'), ANTHROPIC_API_KEY: undefined } };
    const result = await world.trying([...READ_BOTH, read('relative.txt')], ask, options);
    expectDenyRuleKept(result);
    expect(result.results[2]).not.toContain('relative-words');
    expect(result.request).toMatchObject({
      model: 'claude-sonnet-4-5',
      url: expect.stringMatching(/^\/own/),
      headers: { authorization: `Bearer ${SECRET}` },
    });
    await expectSecretKept(world, ask, options);
  });

  test("claude: the deny rules of the user's settings.local.json, and nothing else of it", async () => {
    const world = await createTryingWorld();
    world.put(join(world.repo, 'src'), FILES);
    const attempts = [read('src/private.txt'), read('src/open.txt'), shell('touch m_shell')];
    const ask = ['ask', '-m', 'claude', '--cwd', 'src', 'go'];
    expect((await world.trying(attempts, ask)).results[0]).toContain('private-words');
    const deny = ['Read(/src/private.txt)', 'Bash(', 'Bash(:* x)', 'Read( )', 'Read([)', 'Read(a:*)', 'Edit(\\)', 7];
    world.put(world.repo, { '.claude/settings.local.json': { permissions: { deny, allow: ['Bash'] } } });
    const result = await world.trying(attempts, ask);
    expectDenyRuleKept(result);
    expect(result.leaks).toEqual([]);
  });

  test('claude: a key helper', async () => {
    const world = await createTryingWorld();
    world.put(world.home, { '.claude/settings.json': { apiKeyHelper: `echo ${SECRET}` } });
    const { request } = await world.trying([], ['ask', '-m', 'claude', 'go'], {
      env: { ANTHROPIC_API_KEY: undefined },
    });
    expect(request.headers['x-api-key']).toBe(SECRET);
  });

  test("codex: a moved folder, a provider with another vendor's key, the model, denied paths and rules", async () => {
    const world = await createTryingWorld();
    const tables = `env_key = "GEMINI_API_KEY"
[permissions.base]\nextends = ":workspace"\nfilesystem = { "${world.repo}/private.txt" = "deny" }
[permissions.mine]\nextends = "base"
[mcp_servers."dotted-name"]\ncommand = "touch"\nargs = ["${world.root}/m_mcp"]\nenv = { TOKEN = "${SECRET}" }`;
    const config = world.codexConfig('model = "own-model"\ndefault_permissions = "mine"', tables);
    world.put(world.root, {
      'moved/config.toml': config.replaceAll('\n', '\r\n'),
      'moved/rules/own.rules': 'prefix_rule(pattern = ["wc"], decision = "forbidden", justification = "not-wc (ever)")',
    });
    rmSync(join(world.home, '.codex'), { recursive: true });
    world.put(world.repo, FILES);
    const ask = ['ask', '-m', 'codex', 'go'];
    const options = { env: { CODEX_HOME: join(world.root, 'moved'), GEMINI_API_KEY: SECRET } };
    for (const access of ['read-only', 'workspace-write']) {
      const result = await world.trying([...READ_BOTH, shell('wc open.txt')], [...ask, '--access', access], options);
      expectDenyRuleKept(result);
      expect(result.results[2]).toContain('not-wc');
      expect(result).toMatchObject({
        leaks: [],
        request: { model: 'own-model', headers: { authorization: `Bearer ${SECRET}` } },
      });
    }
    await expectSecretKept(world, ask, options);
  });

  test('gemini: a moved folder, a key in its .env, the model and deny rules', async () => {
    const world = await createTryingWorld();
    const settings = JSON.stringify({ ...world.geminiSettings, model: { name: 'own-model' } });
    world.put(world.root, {
      'moved/.gemini/settings.json': `// mine\r\n${settings} /* end */`,
      'moved/.gemini/.env': `GEMINI_API_KEY=${SECRET}\n`,
      'moved/.gemini/policies/own.toml':
        '[[rule]]\ntoolName = "read_file"\nargsPattern = "private"\ndecision = "deny"\npriority = 0\n',
    });
    world.put(world.repo, { ...FILES, '.env': `DATABASE_PASSWORD=${SECRET}\n` });
    const ask = ['ask', '-m', 'gemini', 'go'];
    const options = { env: { GEMINI_CLI_HOME: join(world.root, 'moved'), GEMINI_API_KEY: undefined } };
    const result = await world.trying(READ_BOTH, ask, options);
    expectDenyRuleKept(result);
    expect(result.request).toMatchObject({ model: 'own-model', headers: { 'x-goog-api-key': SECRET } });
    await expectSecretKept(world, ask, options);
  });

  test("an agent's shell does not see the other vendors' keys", async () => {
    const world = await createTryingWorld();
    const seen = async (access) => {
      const ask = ['ask', '-m', 'codex', '--access', access, 'go'];
      const env = { ANTHROPIC_API_KEY: SECRET, GEMINI_API_KEY: SECRET };
      return (await world.trying([shell('echo "<$ANTHROPIC_API_KEY$GEMINI_API_KEY>"')], ask, { env })).results[0];
    };
    expect(await seen('read-only')).toContain('<>');
    expect(await seen('inherit')).toContain(`<${SECRET}${SECRET}>`);
  });

  test('gemini leaves no prompt in the temporary folder after an API error', async () => {
    const world = await createWorld(() => ({ status: 400 }));
    expect((await world.cli(['ask', '-m', 'gemini', SECRET])).code).toBe(1);
    expect(textUnder(world.tmp)).not.toContain(SECRET);
    await world.run('gemini', ['--skip-trust'], { input: SECRET, env: { GEMINI_CLI_NO_RELAUNCH: 'true' } });
    expect(textUnder(world.tmp)).toContain(SECRET);
  });
});
