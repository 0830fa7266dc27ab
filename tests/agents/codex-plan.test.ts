import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { readCodexConfig } from '../../src/agents/codex/config';
import { managedGaps } from '../../src/agents/codex/guard';
import { refuseIfSandboxed } from '../../src/agents/codex/parent-sandbox';
import { planCodex } from '../../src/agents/codex/plan';
import { strictSchemaText } from '../../src/agents/codex/strict-schema';
import { createPlanningWorld } from './plan-request';

async function planWith(files, changes?) {
  const world = await createPlanningWorld('codex');
  world.put(`${world.home}/.codex`, files);
  const plan = await planCodex(world.request(changes));
  return { ...plan, overrides: parse(plan.args.filter((_, at) => plan.args[at - 1] === '-c').join('\n')) };
}

test.for([
  ['a table', '[mcp_servers.a]\ncommand = "x"', 'a'],
  ['a dotted key, after a byte order mark', '\ufeffmcp_servers."a.b".command = "x"\r\n', 'a.b'],
  ['an inline table', `mcp_servers = { 'a"b' = { command = "x" } }`, 'a"b'],
  ['an escaped key', '["mcp\\u005fservers".a]\ncommand = "x"', 'a'],
])('turns off an MCP server named in %s', async ([, config, name]) => {
  expect((await planWith({ 'config.toml': config })).overrides.mcp_servers).toEqual({ [name]: { enabled: false } });
});

test('names no server that is commented out, and distrusts no project without settings', async () => {
  const { overrides } = await planWith({ 'config.toml': '# [mcp_servers.a]' });
  expect([overrides.mcp_servers, overrides.projects]).toEqual([undefined, undefined]);
});

test('an old ~/.codex distrusts a project only where Codex could take it for the settings of one', async () => {
  const world = await createPlanningWorld('codex');
  world.put(world.home, { 'project/README.md': '' });
  const distrusts = async (cwd) => {
    const { args } = await planCodex(world.request({ cwd, env: { CODEX_HOME: `${world.root}/moved` } }));
    return args.join().includes('untrusted');
  };
  expect([await distrusts(`${world.home}/project`), await distrusts(world.home)]).toEqual([false, true]);
  world.put(world.home, { '.git/HEAD': '' });
  expect(await distrusts(`${world.home}/project`)).toBe(true);
});

const FORBID = 'prefix_rule(pattern=["rm"], decision="forbidden")\n';

test.for([
  ['only forbid', `# mine\n${FORBID}`, false],
  ['also allow', `${FORBID}prefix_rule(pattern=["ls"], decision="allow")`, true],
  ['allow by default', `${FORBID}prefix_rule(pattern=["forbidden"])`, true],
  ['compute a decision', `${FORBID}prefix_rule(pattern=["ls"], decision="prompt" and "allow")`, true],
])('rules that %s', async ([, rules, ignored]) => {
  const { args, warnings } = await planWith({ 'rules/own.rules': rules });
  expect([args.includes('--ignore-rules'), warnings.length]).toEqual([ignored, ignored ? 1 : 0]);
});

test('reconnecting is bounded in inherit too', async () => {
  expect((await planWith({}, { access: 'inherit' })).args).toContain('unbounded_connection_retries');
});

test('review --uncommitted carries any text in one line, or refuses what is too long', async () => {
  const agent = { variant: 'review-uncommitted' };
  const instructions = 'a\r\n"b"\\ \x7f é';
  const { overrides } = await planWith({ 'config.toml': 'developer_instructions = "own"' }, { agent, instructions });
  expect(overrides.developer_instructions).toBe(`own\n\n${instructions}`);
  await expect(planWith({}, { agent, instructions: 'x'.repeat(200_000) })).rejects.toMatchObject({ code: 'too_large' });
});

test('one look at an older version drops all the newer features that it lacks', async () => {
  const stdout = 'hooks  stable  true\nmemories  stable  false\n';
  const plan = await planWith({}, { probe: async () => ({ exitCode: 0, stdout, stderr: '' }) });
  const { args } = await plan.recover('Error: Unknown feature flag: computer_use');
  expect(args.filter((_, at) => args[at - 1] === '--disable')).toEqual(['hooks', 'plugins', 'apps', 'memories']);
});

const closed = (a) => ({ type: 'object', properties: { a }, required: ['a'], additionalProperties: false });

test.for([
  [closed({ type: ['string', 'null'], enum: ['x', null] }), true],
  [closed({ type: 'array', items: closed({ $ref: '#' }) }), true],
  [closed({ type: 'array', items: { type: 'object' } }), false],
  [closed({ type: 'array' }), false],
  [closed({ oneOf: [{ type: 'string' }] }), false],
  [closed({}), false],
  [{ type: 'array', items: { type: 'string' } }, false],
])('strict mode takes %j: %s', ([schema, strict]) => {
  expect(strictSchemaText(schema) !== undefined).toBe(strict);
});

test("an organisation's override of the sandbox is a warning", async () => {
  const { root, repo, env, put } = await createPlanningWorld('codex');
  expect(managedGaps(await readCodexConfig(env, repo, root))).toEqual([]);
  put(root, { 'managed_config.toml': 'sandbox_mode = "danger-full-access"' });
  expect(managedGaps(await readCodexConfig(env, repo, root))).toEqual([expect.stringContaining('sandbox_mode')]);
});

test('only a parent sandbox without a network is refused', () => {
  expect(() => refuseIfSandboxed({ CODEX_THREAD_ID: 'a' })).not.toThrow();
  expect(() => refuseIfSandboxed({ CODEX_SANDBOX_NETWORK_DISABLED: '1' })).toThrow('no network');
});
