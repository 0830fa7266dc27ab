import { describe, expect, test, vi } from 'vitest';
import { callsIn, fakeWorld, json, PATIENTLY, shell } from '../support/fake';

const TEXT = 'Größe 🙂\r\nzwei';
const utf16 = Buffer.from(`\ufeff${TEXT}`, 'utf16le');
const promptOf = (world) => callsIn(world).at(-1).prompt.trim();

describe.concurrent('where the prompt comes from', () => {
  test('words, an option, a file and stdin', async () => {
    const world = await fakeWorld();
    world.put(world.home, { 'p.txt': 'from a file' });
    for (const [args, input, expected] of [
      [['two', 'words'], undefined, 'two words'],
      [['--prompt', '-n $(id) "quoted"'], 'ignored', '-n $(id) "quoted"'],
      [['--prompt-file', '~/p.txt'], 'ignored', 'from a file'],
      [[], 'piped', 'piped'],
      [['-'], 'piped', 'piped'],
      [['--prompt', '-'], 'piped', 'piped'],
      [['--no-stdin', 'only this'], 'open', 'only this'],
      [['--', '--help me'], undefined, '--help me'],
    ]) {
      expect((await world.cli(['ask', ...args], { input })).code, args.join(' ')).toBe(0);
      expect(promptOf(world)).toBe(expected);
    }
  });

  test('a slow pipe is read to its end, with a notice, and appended with the files', async () => {
    const world = await fakeWorld();
    const { code, stderr } = await shell(
      world,
      '(echo early; sleep 4; echo late) | cli-agents ask "review this" -f README.md',
    );
    expect(code).toBe(0);
    expect(stderr).toContain('Waiting for stdin');
    expect(promptOf(world)).toMatch(/^review this\n[\s\S]*"README.md"\]\n# sample\n[\s\S]*\nearly\nlate\n/);
  });

  test("paths stay relative to the caller's directory, and a named pipe is a file too", async () => {
    const world = await fakeWorld('read(); answer(process.cwd());');
    expect((await shell(world, 'cli-agents ask --cwd src -f README.md -f <(echo substituted) go')).stdout).toBe(
      `${world.repo}/src\n`,
    );
    expect(promptOf(world)).toMatch(/# sample[\s\S]*substituted/);
  });

  test('a pipe that stays silent is a usage error at the idle limit', async () => {
    const world = await fakeWorld();
    const { code, stderr } = await shell(world, 'mkfifo f; exec 3<>f; cli-agents ask go --idle-timeout 1 <f');
    expect([code, callsIn(world)]).toEqual([2, []]);
    expect(stderr).toContain('--no-stdin');
  });

  test("a host's unused socket does not hold the call up, but late bytes fail it", async () => {
    const world = await fakeWorld("if (read().includes('slow')) stay(); else answer('ok');");
    expect(await world.cli(['ask', 'go'], { input: 'open' })).toMatchObject({ code: 0, stdout: 'ok\n' });
    const { child, done } = world.startCli(['ask', 'slow'], { input: 'open' });
    await vi.waitFor(() => expect(callsIn(world)).toHaveLength(2), PATIENTLY);
    child.stdin.write('the diff');
    expect(await done).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('arrived on stdin after'),
    });
    const [{ id }] = JSON.parse((await world.cli(['runs', '--json'])).stdout);
    expect(await world.cli(['runs', 'retry', id])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('too late'),
    });
  });

  test('Ctrl-C while stdin is being waited for ends the command', async () => {
    const world = await fakeWorld();
    const { child, done } = world.startCli(['ask'], { input: 'open' });
    await new Promise((noticed) => child.stderr.once('data', noticed));
    child.kill('SIGINT');
    expect((await done).code).toBe(130);
  });
});

describe.concurrent('encodings', () => {
  test.each([
    ['UTF-8 with a BOM', Buffer.from(`\ufeff${TEXT}`)],
    ['UTF-16LE', utf16],
    ['UTF-16BE', Buffer.from(utf16).swap16()],
  ])('%s', async (_, bytes) => {
    const world = await fakeWorld();
    world.put(world.repo, { 'p.txt': bytes });
    expect((await world.cli(['ask', '--prompt-file', 'p.txt'])).stderr).toBe('');
    expect((await world.cli(['ask'], { input: bytes })).stderr).toBe('');
    expect(callsIn(world).map(({ prompt }) => prompt.replace(/^\n/, ''))).toEqual([TEXT, TEXT]);
  });

  test('stray bytes are replaced, with a warning', async () => {
    const world = await fakeWorld();
    const result = await json(world, ['ask'], { input: Buffer.from('caf\xe9 au lait', 'latin1') });
    expect(result.warnings).toEqual([expect.stringContaining('not valid UTF-8')]);
    expect(promptOf(world)).toBe('caf\ufffd au lait');
  });

  test.each([
    ['binary input', Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 13]), /binary/],
    ['blank input', ' \r\n', /empty/],
    ['input over 8 MiB', 'x'.repeat(9e6), /9,000,000 bytes.*8,388,608/],
  ])('%s is refused', async (_, input, message) => {
    const world = await fakeWorld();
    expect(await json(world, ['ask'], { input })).toMatchObject({
      code: 2,
      error: { code: 'usage', message: expect.stringMatching(message) },
    });
    expect(callsIn(world)).toEqual([]);
  });

  test('an endless pipe is refused', async () => {
    const world = await fakeWorld();
    expect(await shell(world, 'yes | cli-agents ask go')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('8 MiB'),
    });
  });
});
