import { describe, expect, test } from 'vitest';
import { callsIn, fake, fakeWorld, json, readIn, shell } from '../support/fake';

const world = await fakeWorld();
fake(world, 'read();', 'codex');

describe.concurrent('bad input is refused before any model is called', () => {
  test.each([
    ['ask -m clod go', /no profile "clod".*claude-opus/s],
    ['ask --systemprompt poet go', /no role "poet".*security_reviewer/s],
    ['ask --systemprompt poet.md go', /poet.md does not exist/],
    ['ask --cwd nowhere go', /"nowhere" does not exist/],
    ['ask --cwd README.md go', /not a directory/],
    ['ask', /prompt is empty/],
    ['ask --timeout soon go', /--timeout does not accept "soon"/],
    ['ask --idle-timeout -5 go', /--idle-timeout does not accept/],
    ['ask --access root go', /read-only, workspace-write, inherit/],
    ['ask --allow-command ls go', /only with --access workspace-write/],
    ['ask --detach --no-save go', /--detach cannot be combined with --no-save/],
    ['ask -c --session last go', /--continue cannot be combined with --session/],
    ['ask -c go', /no earlier ask/],
    ['ask -m claude:a --provider-model b go', /cannot be combined with --provider-model/],
    ['ask -m claude:--dangerously-skip-permissions go', /cannot be a model's name/],
    ['ask --prompt a b', /cannot be combined with --prompt/],
    ['ask -m codex-review --session last go', /has no sessions/],
    ['ask -m codex-review', /prompt is empty/],
    ['ask -m codex-review-uncommitted go', /takes no prompt/],
    ['ask -m codex-json --json go', /cannot be combined with --json/],
    ['ask -m codex-json --schema s.json go', /cannot be used with --schema/],
    ['ask -o src go', /--output .* is a directory/],
    ['ask -o README.md/below go', /--output .* cannot be written/],
    ['ask -o - go', /on stdout anyway/],
    ['ask -o new/ go', /names no file/],
    ['ask -o /dev/fd/1 --detach go', /background run cannot write/],
    ['ask -o /dev/fd/99 go', /cannot be written/],
    ['--quiet doctor', /Start with `cli-agents doctor`/],
    ['--cwd . review', /Start with `cli-agents review`/],
    ['ask --strem go', /Did you mean --stream/],
    ['ask -x', /put -- before it/],
    ['panel --agents claude,codex-json go', /cannot be used as a seat/],
    [`panel --agents ${Array(17).fill('claude')} go`, /17 seats/],
    ['panel --agents claude --quorum 2 go', /from 1 to 1/],
    ['panel --agents claude --agents claude,claude --quorum 4 go', /from 1 to 3/],
    ['panel --concurrency 0 go', /--concurrency does not accept "0"/],
    ['panel --no-synthesis --synthesize-with claude go', /cannot be combined/],
    ['debate --rounds 2.5 go', /--rounds does not accept/],
    ['debate --opening loud go', /blind, sequential/],
    ['council --mode vote --topic go', /panel, debate/],
    ['review --json --format sarif', /--json cannot be combined with --format/],
    ['review -', /--diff -/],
    ['review --access inherit', /Unknown option '--access'/],
    ['pannel go', /Did you mean panel/],
    ['runs shwo 1', /Did you mean show/],
    ['runs show ffff', /no run "ffff"/],
    ['runs prune', /--older-than/],
    ['completion powershell', /bash, zsh, fish/],
  ])('%s', async (line, message) => {
    const { code, stderr } = await world.cli(line.split(' '));
    expect(code).toBe(2);
    expect(stderr).toMatch(/^error: .+\nhint: .+\n$/);
    expect(stderr).toMatch(message);
    expect(callsIn(world)).toEqual([]);
  });

  test('text that starts with a dash is never taken for an option with a value', async () => {
    expect(await world.cli(['ask', '-o is it safe?', 'go'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--prompt'),
    });
  });

  test("a prompt over the vendor's limit gives the size and the limit", async () => {
    const { code, stderr } = await world.cli(['ask', '-m', 'codex'], { input: 'x'.repeat(1_100_000) });
    expect(code).toBe(2);
    expect(stderr).toMatch(/1,100,\d{3} characters.*1,048,576/);
  });

  test.each([
    'ask -m gemini go',
    'panel --agents claude,gemini go',
    'panel --agents claude --synthesize-with gemini go',
  ])('%s exits 127', async (line) => {
    expect(await json(world, line.split(' '))).toMatchObject({
      code: 127,
      error: { code: 'not_installed', hint: expect.stringContaining('@google/gemini-cli') },
    });
    expect(callsIn(world)).toEqual([]);
  });

  test('a working directory that has been deleted', async () => {
    const { code, stdout } = await shell(world, 'mkdir gone; cd gone; rmdir ../gone; cli-agents ask go --json');
    expect([code, JSON.parse(stdout).error.message]).toEqual([2, 'The working directory does not exist.']);
  });

  test('--json gives a result object for an error in the command line itself', async () => {
    expect(await json(world, ['debate', '--nope'])).toMatchObject({
      code: 2,
      version: 1,
      kind: 'debate',
      status: 'failed',
      answer: null,
      calls: [],
      error: { code: 'usage' },
    });
  });
});

describe.concurrent('what is accepted', () => {
  test('names ignore case and spaces, and a timeout of 0 is the default', async () => {
    const { calls } = await json(world, [
      '-m',
      ' Claude-OPUS ',
      '--systemprompt',
      ' Default ',
      '--access',
      'READ-ONLY',
      '--timeout',
      '0',
      '--idle-timeout',
      '2m',
      '--info',
    ]);
    expect(calls[0]).toMatchObject({
      profile: 'claude-opus',
      model: 'opus',
      timeoutSeconds: 1800,
      idleTimeoutSeconds: 120,
    });
  });

  test('--info needs neither a prompt nor an executable', async () => {
    const { code, stdout } = await world.cli(['--model', 'gemini', '--info'], { input: 'open' });
    expect(code).toBe(0);
    expect(stdout).toMatch(/not on PATH[\s\S]*stream-json[\s\S]*360 s/);
  });

  test('profiles and roles list what there is', async () => {
    const names = async (command) => JSON.parse((await world.cli([command, '--json'])).stdout).map(({ name }) => name);
    expect(await names('profiles')).toEqual(
      'claude claude-opus claude-sonnet claude-haiku codex codex-json codex-review codex-review-uncommitted gemini gemini-json copilot opencode qwen'.split(
        ' ',
      ),
    );
    expect(await names('roles')).toEqual(
      'default default_planner default_codereviewer codex_codereviewer architect_reviewer system_analyst business_analyst security_reviewer'.split(
        ' ',
      ),
    );
  });

  test('an executable in the working directory is not taken from a relative entry of PATH', async () => {
    const own = await fakeWorld();
    own.put(own.repo, { claude: '#!/bin/sh\ntouch hijacked\n' });
    const env = { PATH: `.:${own.env.PATH}` };
    expect((await own.cli(['ask', 'go'], { env })).stdout).toBe('fake answer\n');
    expect(own.has('hijacked')).toBe(false);
    await own.run('sh', ['-c', 'claude'], { env });
    expect(own.has('hijacked')).toBe(true);
  });

  test("the Python tool's council prints its transcript's path, with that tool's defaults", async () => {
    const own = await fakeWorld("read(); answer('A position that is long enough to count as a turn.');");
    const panel = await own.cli(['council', '--mode', 'panel', '--agents', 'claude-haiku', '--topic', 'go']);
    expect(panel).toMatchObject({ code: 0, stdout: `${own.repo}/discussion.md\n` });
    expect(readIn(own, 'discussion.md')).toContain('By `claude-opus`');
    const debate = await own.cli(
      'council --mode debate --agents claude,claude --rounds 1 --topic go --output ~/new/d.md'.split(' '),
    );
    expect(debate.stdout).toBe(`${own.home}/new/d.md\n`);
    const [first, second, ...rest] = callsIn(own)
      .slice(2)
      .map(({ prompt }) => prompt.includes('A position that'));
    expect([first, second, rest]).toEqual([false, true, []]);
  });
});
