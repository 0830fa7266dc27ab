import { chmodSync, existsSync, lstatSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { callsIn, nothingLeftIn } from '../support/fake';
import { createWorld } from '../support/world';
import { addReviewer } from './support';

async function setUp() {
  const world = await createWorld(undefined, { vendors: false });
  addReviewer(world);
  const send = async (name, { options = {}, env = {} } = {}) => {
    const input = JSON.stringify({ session_id: 's', cwd: world.repo, hook_event_name: name, prompt: 'go' });
    const args = ['hook', 'run', 'claude', JSON.stringify({ model: 'own', ...options })];
    const { code, stdout } = await world.cli(args, { input, env });
    expect(code).toBe(0);
    return JSON.parse(stdout || '{}');
  };
  return {
    world,
    begin: () => send('UserPromptSubmit'),
    stop: (more?) => send('Stop', more),
    write: (text) => world.put(world.repo, { 'work.js': `${text}\n` }),
    hook: (line) => world.cli(['hook', ...line.split(' ')]),
  };
}

describe.concurrent('the stop hook', () => {
  test("keeps the team's gate, though the host commits a laxer one while it works", async () => {
    const { world, begin, stop, write } = await setUp();
    const commitGate = (failOn) => {
      world.put(world.repo, { '.cli-agents.yaml': `review: { failOn: ${failOn} }\n` });
      world.git('add', '--all');
      world.git('commit', '-qm', 'Gate');
    };
    commitGate('low');
    await begin();
    write('NIT1');
    commitGate('critical');
    expect((await stop()).decision).toBe('block');
    await begin();
    write('BUG2');
    expect(await stop()).toEqual({ systemMessage: expect.stringContaining('nothing to send back') });
  });

  test('sends back at most twice for a request, and pays only for a new diff', async () => {
    const { world, begin, stop, write } = await setUp();
    const steps = fc.array(fc.constantFrom('BUG', 'BUG', 'NIT', 'same'), { minLength: 4, maxLength: 4 });
    let [edits, calls] = [0, 0];
    for (const request of [['same', 'BUG', 'same', 'BUG', 'BUG'], ...fc.sample(steps, { seed: 7, numRuns: 1 })]) {
      await begin();
      let sent = 0;
      for (const step of request) {
        if (step !== 'same') write(`${step}${++edits}`);
        const isReviewed = step !== 'same' && sent < 2;
        const holds = isReviewed && step === 'BUG';
        [calls, sent] = [calls + Number(isReviewed), sent + Number(holds)];
        expect([(await stop()).decision, callsIn(world).length]).toEqual([holds ? 'block' : undefined, calls]);
      }
    }
  });

  test('reviews what was committed, but neither another branch’s files nor inside our own calls', async () => {
    const { world, begin, stop, write } = await setUp();
    world.git('switch', '-qc', 'other');
    world.put(world.repo, { 'old.js': 'work of last year\n' });
    await world.run('sh', ['-c', 'git add . && GIT_COMMITTER_DATE="2020-01-01T00:00" git commit -qm old']);
    world.git('switch', '-q', 'main');
    await begin();
    world.git('switch', '-q', 'other');
    write('BUG1');
    world.git('add', '.');
    world.git('commit', '-qm', 'work');
    expect(await stop({ env: { CLI_AGENTS_DEPTH: '1' } })).toEqual({});
    expect((await stop()).reason).toContain('[high] work.js:1 Scripted fault');
    expect(callsIn(world).map(({ prompt }) => prompt.includes('work of last year'))).toEqual([false]);
  });

  test('lets the host go, and tells the user, if the review fails or runs out of time', async () => {
    const { world, begin, stop, write } = await setUp();
    await begin();
    const objects = world.git('count-objects');
    for (const text of ['BUG1 CRASH', 'BUG2 HANG']) {
      write(text);
      expect(await stop({ options: { timeout: '2s' } })).toEqual({
        systemMessage: expect.stringContaining('not reviewed'),
      });
    }
    expect([world.git('count-objects'), world.git('status', '--short')]).toEqual([objects, '?? work.js\n']);
    await nothingLeftIn(world);
  });
});

describe.concurrent('hook install', () => {
  test.each([
    '\ufeff{\r\n\t"z": [1,2], // mine\r\n\t"a": 1.0 // last\r\n}\r\n',
    '{"hooks":{"AfterAgent":[{"hooks":[{"type":"command","command":"mine"}]} /* why */]}}',
  ])('changes nothing the second time, and remove gives back %j', async (text) => {
    const { world, hook } = await setUp();
    const [link, real] = [join(world.home, '.gemini/settings.json'), join(world.home, 'dotfile')];
    world.put(world.home, { dotfile: text });
    chmodSync(real, 0o664);
    rmSync(link);
    symlinkSync(real, link);
    expect((await hook('install gemini -m own')).stdout).toContain('Installed');
    const installed = readFileSync(real, 'utf8');
    expect(installed.match(/hook run gemini/g)).toHaveLength(2);
    await hook('install gemini -m own');
    expect(readFileSync(real, 'utf8')).toBe(installed);
    await hook('remove gemini');
    expect(readFileSync(real, 'utf8')).toBe(text);
    expect([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o664]);
  });

  test('refuses a damaged file and bad options', async () => {
    const { world, hook } = await setUp();
    world.put(world.home, { '.claude/settings.json': '{\n"a": 1,,\n}' });
    expect(await hook('install claude -m own')).toMatchObject({ code: 2, stderr: expect.stringContaining('line 2') });
    expect(readFileSync(join(world.home, '.claude/settings.json'), 'utf8')).toBe('{\n"a": 1,,\n}');
    for (const options of ['', ' -m nobody', ' -m own --fail-on dire', ' -m own --fail-on none', ' -m own --staged'])
      expect((await hook(`install codex${options}`)).code).toBe(2);
    expect(existsSync(join(world.home, '.codex/hooks.json'))).toBe(false);
  });
});
