import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseConfig } from '../../src/config/parse-config';
import { callsIn, configure, fake, fakeWorld, json, nothingLeftIn } from '../support/fake';

describe('a mistake is given with file, line and remedy', () => {
  test.each([
    ['default:\n  model: codex', 1, /unknown key "default"/, /Did you mean defaults/],
    ['defaults:\n  model: codex\n  timeot: 5m', 3, /unknown key "timeot"/, /Did you mean timeout/],
    ['defaults:\n  access: inherit', 2, /unknown key "access"/, /never taken from configuration/],
    ['defaults:\n\n  timeout: soon', 3, /defaults.timeout must be seconds/, /./],
    ['defaults:\r\n  model: [a]', 2, /defaults.model must be a name/, /./],
    ['profiles:\n  a:\n    command: [x]\n    access:\n      read-only:', 5, /\[\] for none/, /./],
    ['defaults:\n  agents: claude, codx', 2, /unknown profile "codx"/, /Did you mean codex\?/],
    ['profiles:\n  a:\n    extends: claude\n    model: x', 4, /unknown key "model"/, /Did you mean providerModel/],
    ['profiles:\n  a:\n    extends: claude-opsu', 3, /unknown profile/, /Did you mean claude-opus/],
    ['profiles:\n  a: { extends: b }\n  b: { extends: A }', 2, /cycle: a → b → a/, /built-in/],
    ['profiles:\n  a: { effort: high }', 2, /needs either extends or command/, /./],
    ['profiles:\n  a:', 2, /profiles.a must be a mapping/, /./],
    ['profiles:\n  Claude: { command: [sh] }', 2, /name that is taken/, /./],
    ['profiles:\n  a:\n    command: ollama run x', 3, /must be a list/, /./],
    [
      'profiles:\n  a:\n    command: [x]\n    access:\n      readonly: []',
      5,
      /unknown key "readonly"/,
      /Did you mean read-only/,
    ],
    ['profiles:\n  a:\n    extends: claude\n    access: { read-only: [] }', 4, /cannot declare access/, /./],
    [
      'profiles:\n  a: { extends: claude, systemprompt: security_reviwer }',
      2,
      /unknown role/,
      /Did you mean security_reviewer/,
    ],
    ['defaults:\n  model: a\n  model: b', 3, /unique/, /YAML/],
    ['- a list', 1, /must be a mapping/, /./],
  ])('%j', (text, line, message, hint) => {
    const expected = {
      code: 'usage',
      message: expect.stringMatching(new RegExp(`^/x/c.yaml:${line}: .*${message.source}`)),
      hint: expect.stringMatching(hint),
    };
    expect(() => parseConfig(text, '/x/c.yaml')).toThrow(expect.objectContaining(expected));
  });

  test.each(['', '# only a comment\n', '---\n', 'defaults:\nprofiles:\n'])('%j is no mistake', (text) => {
    expect(parseConfig(text, '/x/c.yaml')).toMatchObject({ defaults: {}, profiles: new Map() });
  });
});

describe.concurrent('configuration', () => {
  const YAML = `defaults: { model: Architect, agents: "claude-haiku, deep", synthesizeWith: claude-sonnet, timeout: 20m }
profiles:
  architect: { extends: claude-opus, systemprompt: mine, effort: high }
  deep: { extends: "architect:some-model", timeout: 1h }
`;

  test('gives defaults, profiles that extend others, and roles; flags win', async () => {
    const world = await fakeWorld(
      "read(); answer(fs.readFileSync(args[args.indexOf('--append-system-prompt-file') + 1], 'utf8'));",
    );
    configure(world, Buffer.from(`\ufeff${YAML.replaceAll('\n', '\r\n')}`, 'utf16le'));
    world.put(world.home, { '.config/cli-agents/systemprompts/Mine.txt': 'MY OWN ROLE' });
    expect((await world.cli(['ask', 'go'])).stdout).toMatch(/^MY OWN ROLE/);
    expect(callsIn(world)[0].args.join(' ')).toMatch(/--model.opus --effort.high/);
    const planned = async (...args) =>
      (await json(world, [...args, '--info'])).calls.map(({ model, timeoutSeconds }) => `${model} ${timeoutSeconds}`);
    expect(await planned('panel')).toEqual(['haiku 1200', 'some-model 3600', 'sonnet 1200']);
    expect(await planned('ask', '-m', 'deep', '--timeout', '9', '--provider-model', 'other')).toEqual(['other 9']);
    expect((await world.cli(['roles'])).stdout).toContain('mine');
  });

  test('is never taken from the working directory, only from where the user names it', async () => {
    const world = await fakeWorld();
    const yaml = 'defaults: { model: claude-haiku }';
    world.put(world.repo, { 'config.yaml': yaml, '.cli-agents.yaml': yaml, 'cli-agents/config.yaml': yaml });
    const profile = async (args, env) => (await json(world, ['ask', '--info', ...args], { env })).calls[0]?.profile;
    expect(await profile([], { XDG_CONFIG_HOME: '.' })).toBe('claude');
    expect(await profile([], { XDG_CONFIG_HOME: world.repo })).toBe('claude-haiku');
    expect(await profile([], { CLI_AGENTS_CONFIG: 'config.yaml' })).toBe('claude-haiku');
    expect(await profile(['--config', 'config.yaml'])).toBe('claude-haiku');
    expect((await world.cli(['ask', 'go', '--config', 'missing.yaml'])).code).toBe(2);
  });
});

describe.concurrent('a command profile', () => {
  async function withCommand(body, command = '[local]') {
    const world = await fakeWorld();
    fake(world, body, 'local');
    configure(world, `profiles: { local: { command: ${command}, access: { read-only: [--safe] } } }`);
    return world;
  }

  test('gets the prompt on stdin, with the arguments of its mode, and is refused any other mode', async () => {
    const world = await withCommand("read(); process.stdout.write('plain\\ntext');");
    expect(await world.cli(['ask', '-m', 'local', 'QUESTION'])).toMatchObject({ code: 0, stdout: 'plain\ntext\n' });
    expect(await world.cli(['ask', '-m', 'local', '--access', 'inherit', 'go'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('does not declare inherit'),
    });
    expect(callsIn(world)).toMatchObject([
      { args: ['--safe'], prompt: expect.stringMatching(/read-only[\s\S]*QUESTION$/) },
    ]);
  });

  test('can take the prompt as a file, which is then removed, and a model', async () => {
    const world = await withCommand(
      "console.log(args[1], fs.readFileSync(args[0].slice(7), 'utf8').split('\\n').at(-1));",
      '[local, "--file={promptFile}", "{model}"]',
    );
    expect((await world.cli(['ask', '-m', 'local:small:7b', 'QUESTION'])).stdout).toBe('small:7b QUESTION\n');
    expect(readdirSync(world.tmp)).toEqual([]);
    expect((await world.cli(['ask', '-m', 'local', 'go'])).code).toBe(2);
  });

  test.each([
    ["console.log('half'); process.exitCode = 1;", 1, 'provider_error'],
    ["console.log(' ');", 1, 'empty_answer'],
    ["console.log('half'); stay();", 124, 'idle_timeout'],
  ])('%s is no answer', async (body, code, errorCode) => {
    const world = await withCommand(body);
    expect(await json(world, ['ask', '-m', 'local', '--idle-timeout', '3', 'go'])).toMatchObject({
      code,
      answer: null,
      error: { code: errorCode },
    });
    await nothingLeftIn(world);
  });

  test('can review', async () => {
    const world = await withCommand("read(); console.log(JSON.stringify({ summary: 'Fine.', findings: [] }));");
    world.put(world.repo, { 'README.md': 'changed\n' });
    expect(await json(world, ['review', '-m', 'local'])).toMatchObject({
      code: 0,
      findings: [],
      calls: [{ provider: 'command' }],
    });
  });
});
