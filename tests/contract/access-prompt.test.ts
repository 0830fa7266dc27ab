// What the planners promise about the words that reach the model.
import { describe, expect, test } from 'vitest';
import { createTryingWorld } from '../support/attempts';

const ROLE = 'You are "the"\nrole-of-the-test.';

async function worldWithRole() {
  const world = await createTryingWorld();
  world.put(world.root, { 'role.txt': ROLE });
  world.put(world.repo, { 'attached.txt': 'attached-words' });
  const ask = (...args) => world.trying([], ['ask', '--systemprompt', `${world.root}/role.txt`, ...args]);
  return { world, ask };
}

describe.concurrent('the prompt', () => {
  test('claude gets the role as a system prompt, a new one on resume, and text as text', async () => {
    const { world, ask } = await worldWithRole();
    const prompt = '/clear see @attached.txt';
    const { request } = await ask('-m', 'claude:claude-opus-4-6', '--effort', 'low', prompt);
    expect(request.system).toContain(ROLE);
    expect(request.user).toContain(prompt);
    expect(request.body).toMatchObject({ model: 'claude-opus-4-6', output_config: { effort: 'low' } });
    expect(JSON.stringify(request.body)).not.toContain('attached-words');

    world.put(world.root, { 'role.txt': 'another-role' });
    const resumed = (await ask('-m', 'claude', '--session', 'last', 'again')).request;
    expect(resumed.user).toContain(prompt);
    expect(resumed.system).toContain('another-role');

    await world.run('claude', ['-p'], { input: 'see @attached.txt' });
    expect(JSON.stringify(world.model.requests.at(-1).body)).toContain('attached-words');
  });

  test("codex keeps the user's developer instructions, and the model beats review_model", async () => {
    const { world, ask } = await worldWithRole();
    const top = "developer_instructions = '''own\nwords'''\nreview_model = 'own-review-model'";
    world.put(world.home, { '.codex/config.toml': world.codexConfig(top) });
    for (const [profile, ...prompt] of [['codex', '/go'], ['codex-review', 'go'], ['codex-review-uncommitted']]) {
      const { request } = await ask('-m', `${profile}:gpt-5.5`, '--effort', 'low', ...prompt);
      expect(request.system).toContain('own\nwords');
      expect(request.system + request.user).toContain(ROLE);
      expect(request.body).toMatchObject({ model: 'gpt-5.5', reasoning: { effort: 'low' } });
    }
  });

  test('gemini attaches no file and runs no command', async () => {
    const { world, ask } = await worldWithRole();
    const { request, leaks, stderr } = await ask('-m', 'gemini:own-model', '--effort', 'low', '/init @attached.txt');
    expect(leaks).toEqual([]);
    expect(request.model).toBe('own-model');
    expect(request.user).toContain(ROLE);
    expect(request.user).toContain('/init \\@attached.txt');
    expect(request.user).not.toContain('attached-words');
    expect(stderr).toContain('gemini has no reasoning effort');

    await world.run('gemini', ['--skip-trust'], { input: '@attached.txt', env: { GEMINI_CLI_NO_RELAUNCH: 'true' } });
    expect(world.model.requests.at(-1).user).toContain('attached-words');
  });

  test.for([
    ['claude', 'that it accepts', {}, true],
    ['claude', 'with a keyword that it refuses', { 'x-note': 1 }, false],
    ['codex', 'that is strict', {}, true],
    ['codex', 'that is not strict', { required: [] }, false],
  ])('%s and a schema %s', async ([vendor, , extra, native]) => {
    const { world, ask } = await worldWithRole();
    const schema = {
      $schema: 'https://json-schema.org/draft/2020-12/schema',
      ...{ type: 'object', properties: { a: { type: 'string' } }, required: ['a'], additionalProperties: false },
    };
    world.put(world.root, { 'schema.json': { ...schema, ...extra } });
    await ask('-m', vendor, '--schema', `${world.root}/schema.json`, 'go');
    const [{ tools, body }] = world.model.requests;
    expect(tools.includes('StructuredOutput') || body.text?.format?.strict === true).toBe(native);
  });
});
