import { describe, expect, test, vi } from 'vitest';
import { json, nothingLeftIn, PATIENTLY, requestsOf } from '../support/fake';
import { readSource } from '../support/tools';
import { createWorld } from '../support/world';

const UNKNOWN_SESSION = '11111111-1111-4111-8111-111111111111';

describe.concurrent.each(['claude', 'codex', 'gemini'])('the real %s', (vendor) => {
  test('reads a file, streams, answers, and resumes', async () => {
    const world = await createWorld((request) =>
      request.toolResults.length === 0
        ? { text: 'Let me look.', tool: readSource(request) }
        : { text: 'The scripted answer.', chunks: 4 },
    );
    const prompt = '/init "$(touch pwned)" @README.md FIRST';
    const first = await world.cli([
      'ask',
      '-m',
      `${vendor}:some-model`,
      '--systemprompt',
      'security_reviewer',
      '--stream',
      '--',
      prompt,
    ]);
    expect(first).toMatchObject({ code: 0, stdout: 'The scripted answer.\n' });
    expect(first.stderr).toMatch(/Let me look\.\n› .*src\/sum\.js\nThe scripted answer\.\n/);
    const { model, system, user, toolResults } = requestsOf(world).at(-1);
    expect([model, toolResults[0]]).toEqual(['some-model', expect.stringContaining('a + b')]);
    expect(user.replaceAll('\\@', '@')).toContain(prompt);
    expect(user).not.toContain('# sample');
    const [instructed, other] = vendor === 'claude' ? [system, user] : [user, system];
    for (const words of [
      'an attacker could make this system',
      'outside opinion',
      `Working directory: ${world.repo}`,
      'Access: read-only',
    ]) {
      expect(instructed).toContain(words);
      expect(other).not.toContain('outside opinion');
    }
    expect(world.git('status', '--porcelain')).toBe('');

    // From a sub-folder, where a vendor that keys its sessions by folder would find none.
    const second = await json(world, ['ask', '--continue', '-f', 'sum.js', 'SECOND'], { cwd: `${world.repo}/src` });
    expect(second).toMatchObject({
      code: 0,
      cwd: world.repo,
      calls: [{ model: 'some-model', usage: { inputTokens: 100, outputTokens: 20 } }],
    });
    expect(requestsOf(world).at(-1)).toMatchObject({
      model: 'some-model',
      user: expect.stringMatching(/FIRST[\s\S]*SECOND[\s\S]*the file "src\/sum.js"/),
    });
    const third = await json(world, ['ask', '-m', vendor, '--session', 'last', 'THIRD']);
    expect(third.calls[0].sessionId).toBe(second.calls[0].sessionId);
    expect(requestsOf(world).at(-1).user).toMatch(/FIRST[\s\S]*SECOND[\s\S]*THIRD/);
    await nothingLeftIn(world);
  });

  test('a session that cannot be resumed is an error, never a fresh start', async () => {
    const world = await createWorld();
    for (const session of [UNKNOWN_SESSION, 'last']) {
      expect(await json(world, ['ask', '-m', vendor, '--session', session, 'go'])).toMatchObject({
        code: 1,
        error: { code: 'session_not_found' },
      });
    }
    expect(requestsOf(world)).toEqual([]);
  });

  test('a rejected key fails without the long retries', async () => {
    const world = await createWorld(() => ({
      status: 401,
      errorType: 'authentication_error',
      message: 'scripted refusal',
    }));
    expect(await json(world, ['ask', '-m', vendor, 'go'])).toMatchObject({
      code: 1,
      answer: null,
      error: { code: 'auth' },
    });
    expect(requestsOf(world).length).toBeLessThanOrEqual(4);
  });

  test("an API error is a failure with the vendor's message", async () => {
    const world = await createWorld(() => ({
      status: 400,
      errorType: 'invalid_request_error',
      message: 'scripted refusal',
    }));
    expect(await world.cli(['ask', '-m', vendor, 'go'])).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('scripted refusal'),
    });
  });

  test('a passing error shows as a retry, and is no failure', async () => {
    let failures = vendor === 'codex' ? 6 : 1;
    const world = await createWorld(() => (failures-- > 0 ? { status: 500 } : { text: 'recovered' }));
    expect(await world.cli(['ask', '-m', vendor, 'go'])).toMatchObject({
      code: 0,
      stdout: 'recovered\n',
      stderr: expect.stringContaining('retrying'),
    });
  });

  test('stopped in mid-answer, it is no success and leaves nothing running', async () => {
    const world = await createWorld(() => ({ text: 'half', stall: true }));
    const { child, done } = world.startCli(['ask', '-m', vendor, 'go']);
    await vi.waitFor(() => expect(requestsOf(world)).toHaveLength(1), PATIENTLY);
    child.kill('SIGTERM');
    expect(await done).toMatchObject({ code: 143, stdout: '' });
    await nothingLeftIn(world);
  });
});

describe.concurrent('one vendor at a time', () => {
  test("Claude's aliases, its effort, and an answer continued past the token limit", async () => {
    const world = await createWorld(({ user }) =>
      user.includes('token limit') ? { text: 'PART TWO' } : { text: 'PART ONE ', stopReason: 'max_tokens' },
    );
    for (const alias of ['opus', 'sonnet', 'haiku']) {
      expect((await world.cli(['--model', `claude-${alias}`, '--prompt', 'go'])).stdout).toBe('PART ONE PART TWO\n');
      expect(requestsOf(world).at(-1).model).toContain(alias);
    }
    await world.cli(['ask', '-m', 'claude-opus', '--effort', 'low', 'go']);
    expect(JSON.stringify(requestsOf(world).at(-1).body)).toContain('"effort":"low"');
  });

  test.each(['claude', 'codex'])('an empty reply from %s is a failure', async (vendor) => {
    const world = await createWorld(() => ({ text: '' }));
    expect(await json(world, ['ask', '-m', vendor, 'go'])).toMatchObject({ code: 1, error: { code: 'empty_answer' } });
  });

  test("Codex's effort, its events, and its two reviews", async () => {
    const world = await createWorld(() => ({ text: 'scripted answer' }));
    const { stdout } = await world.cli(['ask', '-m', 'codex-json', '--effort', 'high', 'go']);
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).type),
    ).toEqual(['thread.started', 'turn.started', 'item.completed', 'turn.completed']);
    expect(requestsOf(world).at(-1).body.reasoning.effort).toBe('high');
    world.put(world.repo, { 'README.md': 'changed\n' });
    expect(await json(world, ['ask', '-m', 'codex-review', 'FOCUS'])).toMatchObject({
      code: 0,
      answer: 'scripted answer',
      calls: [{ sessionId: null }],
    });
    expect(requestsOf(world).at(-1).user).toContain('FOCUS');
    expect(await world.cli(['--model', 'codex-review-uncommitted'], { input: 'open' })).toMatchObject({
      code: 0,
      stdout: 'scripted answer\n',
    });
  });

  test('Codex gives up on a server that is not there', async () => {
    const world = await createWorld();
    world.put(world.home, {
      '.codex/config.toml': world.codexConfig('', 'request_max_retries = 0\nstream_max_retries = 2'),
    });
    world.model.close();
    expect(await json(world, ['ask', '-m', 'codex', 'go'])).toMatchObject({
      code: 1,
      error: { code: 'provider_error' },
    });
  });

  test('Gemini begins a broken reply again, and the abandoned start is no part of the answer', async () => {
    const broken = { text: 'ABANDONED ', stopReason: '' };
    const whole = { text: 'Whole <!-- note --> answer.', chunks: 3 };
    const steps = [{ text: 'First.' }, broken, whole, broken, whole];
    const world = await createWorld(() => steps.shift());
    expect(await json(world, ['ask', '-m', 'gemini', 'go'])).toMatchObject({ answer: 'First.', warnings: [] });
    expect(await json(world, ['ask', '-c', 'more'])).toMatchObject({
      answer: whole.text,
      warnings: [expect.stringContaining('began again')],
    });
    const bare = await world.run('gemini', ['--skip-trust'], { input: 'go', env: { GEMINI_CLI_NO_RELAUNCH: 'true' } });
    expect(bare.stdout).toContain('ABANDONED Whole');
  });

  test("a follow-up of an older run counts only its own tokens, though Codex reports the session's", async () => {
    const world = await createWorld();
    const { id } = await json(world, ['ask', '-m', 'codex', 'FIRST']);
    await world.cli(['ask', '-c', 'SECOND']);
    expect((await json(world, ['ask', '--run', id, 'THIRD'])).calls[0].usage.inputTokens).toBe(100);
  });

  test("Gemini's own object, a warning for effort, and the answer to a 1 MB prompt", async () => {
    const world = await createWorld();
    const input = `${'some words of a diff\n'.repeat(50_000)}THE END`;
    const { stdout, stderr } = await world.cli(['ask', '-m', 'gemini-json', '--effort', 'high'], { input });
    expect(JSON.parse(stdout)).toEqual({
      session_id: expect.any(String),
      response: 'scripted answer',
      stats: expect.any(Object),
    });
    expect(stderr).toMatch(/warning: .*effort/);
    expect(requestsOf(world).at(-1).user).toContain(input);
  });
});
