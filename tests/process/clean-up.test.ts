import { spawn } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { processTable, psTable } from '../../src/process/table';
import { endTree } from '../../src/process/tree';
import { fake, fakeWorld, json, PATIENTLY, readIn } from '../support/fake';

/** One of each kind that can be found. Each writes its pid, so that the one without an environment can be checked too. */
const DESCENDANTS = `
const script = (setup) => ['-c', setup + '; echo $$ >> pids; exec sleep 35'];
const quiet = { stdio: 'ignore' };
spawn('sh', script(':'), quiet).unref();
spawn('sh', script('trap "" TERM'), quiet).unref();
spawn('sh', script(':'), { stdio: 'inherit' }).unref();
spawn('sh', script('trap "" TERM'), { ...quiet, detached: true }).unref();
spawn('sh', script(':'), { ...quiet, env: { PATH: process.env.PATH } }).unref();
spawn('node', ['-e', 'child_process.spawn("sh", process.argv.slice(1), { detached: true, stdio: "ignore" }).unref()', '--', ...script(':')], quiet).unref();
while (!fs.existsSync('pids') || fs.readFileSync('pids', 'utf8').split('\\n').length <= 6) await sleep(20);
fs.writeFileSync('ready', '');`;

const alive = (world) =>
  [...readIn(world, 'pids').trim().split('\n').map(Number), ...world.survivors()].filter((pid) =>
    processTable.get(pid),
  );
const ready = (world) => vi.waitFor(() => expect(world.has('ready')).toBe(true), PATIENTLY);

async function expectNothingLeft(world) {
  await vi.waitFor(() => expect([...alive(world), ...readdirSync(world.tmp)]).toEqual([]), {
    timeout: 5000,
    interval: 50,
  });
}

// Only Linux shows the marker by which a process that has left its group and its parent is found.
describe.runIf(process.platform === 'linux').concurrent('nothing that we started outlives the call', () => {
  test('control: killing only the group leaves descendants', async () => {
    const world = await fakeWorld(`${DESCENDANTS} stay();`);
    const { child } = world.start('claude', []);
    await ready(world);
    process.kill(-child.pid, 'SIGKILL');
    await vi.waitFor(() => expect(new Set(alive(world)).size).toBe(2), PATIENTLY);
  });

  test.each([
    ['success', "answer('ok');", [], 0],
    ['failure', 'process.exit(3);', [], 1],
    ['the idle limit', 'stay();', ['--idle-timeout', '4'], 124],
    ['the hard limit', "setInterval(() => say('.'), 50);", ['--timeout', '4'], 124],
  ])('after %s', async (_, rest, options, code) => {
    const world = await fakeWorld(`${DESCENDANTS} ${rest}`);
    expect((await world.cli(['ask', 'go', ...options])).code).toBe(code);
    await expectNothingLeft(world);
  });

  test.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
    ['SIGHUP', 129],
    ['SIGKILL', null],
  ])('after %s', async (signal, code) => {
    // While its parent lives, even one without a session or an environment of ours is found.
    const hidden =
      "spawn('sh', ['-c', 'trap \"\" TERM; echo $$ >> pids; exec sleep 35'], { stdio: 'ignore', detached: true, env: { PATH: process.env.PATH } });";
    const world = await fakeWorld(`${hidden} ${DESCENDANTS.replace('<= 6', '<= 7')} stay();`);
    const { child, done } = world.startCli(['ask', 'go']);
    await ready(world);
    child.kill(signal);
    expect(await done).toMatchObject({ code, stdout: '' });
    await expectNothingLeft(world);
  });

  test('a process that is not ours is left alone', async () => {
    const world = await fakeWorld("fs.writeFileSync('ready', ''); await until('go'); answer('ok');");
    const { done } = world.startCli(['ask', 'go']);
    await ready(world);
    const { child } = world.start('sleep', ['30']);
    world.put(world.repo, { go: '' });
    expect((await done).code).toBe(0);
    expect(processTable.get(child.pid)).toBeDefined();
  });

  test('SIGTERM comes first, with time to clean up, and a second Ctrl-C skips that time', async () => {
    const body =
      "process.on('SIGTERM', async () => { fs.writeFileSync('asked', ''); await sleep(2000); fs.writeFileSync('tidied', ''); process.exit(); }); fs.writeFileSync('ready', ''); stay();";
    for (const presses of [1, 2]) {
      const world = await fakeWorld(body);
      const { child, done } = world.startCli(['ask', 'go']);
      await ready(world);
      child.kill('SIGINT');
      await vi.waitFor(() => expect(world.has('asked')).toBe(true), PATIENTLY);
      if (presses === 2) child.kill('SIGINT');
      expect((await done).code).toBe(130);
      expect(world.has('tidied')).toBe(presses === 1);
    }
  });
});

test.runIf(existsSync('/bin/ps'))('without /proc, the group and the process table find them', async () => {
  const world = await fakeWorld();
  fake(
    world,
    DESCENDANTS.replace(/^spawn\('node'.*$/m, '')
      .replace('<= 6', '<= 5')
      .concat('stay();'),
  );
  const child = spawn(join(world.bin, 'claude'), {
    cwd: world.repo,
    env: world.env,
    detached: true,
    stdio: 'ignore',
  });
  await ready(world);
  await endTree({ pid: child.pid, marker: 'NO_SUCH_MARKER', notBefore: 0 }, 200, psTable);
  expect(alive(world)).toEqual([]);
});

describe.concurrent('it never hangs, and never passes a failure off as an answer', () => {
  test('a question with no newline ends in a timeout that shows it', async () => {
    const world = await fakeWorld("process.stdout.write('Paste your login code: '); stay();");
    const result = await json(world, ['ask', 'go', '--idle-timeout', '2']);
    expect(result).toMatchObject({ code: 124, status: 'timeout', answer: null, error: { code: 'idle_timeout' } });
    expect(result.error.message).toContain('Paste your login code:');
  });

  test('an answer that came while we were suspended is no timeout', async () => {
    const world = await fakeWorld(
      "read(); process.kill(process.ppid, 'SIGSTOP'); answer('in time'); await sleep(4500); process.kill(process.ppid, 'SIGCONT');",
    );
    expect(await world.cli(['ask', 'go', '--timeout', '4'])).toMatchObject({ code: 0, stdout: 'in time\n' });
  });

  test('bytes without a newline keep a call alive', async () => {
    const world = await fakeWorld(
      "for (let i = 0; i < 40; i++) { process.stderr.write('.'); await sleep(100); } answer('ok');",
    );
    expect(await world.cli(['ask', 'go', '--idle-timeout', '2'])).toMatchObject({ code: 0, stdout: 'ok\n' });
  });

  test.each([
    ['lingers and ignores SIGTERM', "process.on('SIGTERM', () => {}); answer('ok'); stay();"],
    [
      'lingers after an event with no newline',
      "process.stdout.write(JSON.stringify({ type: 'result', subtype: 'success', result: 'ok' })); stay();",
    ],
    [
      'leaves the pipe to one that cannot be found',
      "spawn('/bin/sleep', ['8'], { stdio: 'inherit', detached: true, env: {} }).unref(); answer('ok');",
    ],
  ])('an agent that %s has still answered', async (_, body) => {
    const world = await fakeWorld(body);
    expect(await world.cli(['ask', 'go'], { limitMs: 7000 })).toMatchObject({ code: 0, stdout: 'ok\n' });
  });

  test('a success reported only because we ended the agent is a timeout, and its text stays off stdout', async () => {
    const world = await fakeWorld(
      "process.on('SIGTERM', () => { answer('half'); process.exit(0); }); say('half'); stay();",
    );
    const result = await world.cli(['ask', 'go', '--timeout', '2']);
    expect(result).toMatchObject({ code: 124, stdout: '' });
    expect(result.stderr).toContain('half');
    expect(
      (await json(world, ['runs', 'show', readdirSync(join(world.home, '.local/state/cli-agents/runs'))[0]])).calls[0]
        .text,
    ).toBe('half');
  });

  test('an agent that exits without reading a large prompt reports its own failure', async () => {
    const world = await fakeWorld("console.error('the licence has expired'); process.exit(7);");
    const { code, stderr } = await world.cli(['ask'], { input: 'word '.repeat(1e6) });
    expect(code).toBe(1);
    expect(stderr).toContain('status 7: the licence has expired');
    expect(stderr).not.toContain('EPIPE');
  });

  test('an executable that cannot start, or is killed, is a failure with its cause', async () => {
    const world = await fakeWorld("say('half'); process.kill(process.pid, 'SIGKILL');");
    expect(await json(world, ['ask', 'go'])).toMatchObject({
      code: 1,
      error: { message: expect.stringContaining('SIGKILL') },
    });
    world.put(world.bin, { claude: '#!/no/such/interpreter\n' });
    expect(await json(world, ['ask', 'go'])).toMatchObject({
      code: 1,
      error: { message: expect.stringContaining('could not be started') },
    });
  });

  test("a key in a vendor's message is masked", async () => {
    const world = await fakeWorld("fail('Invalid API key ' + process.env.ANTHROPIC_API_KEY);");
    const result = await json(world, ['ask', 'go'], { env: { ANTHROPIC_API_KEY: 'sk-scripted-0123456789' } });
    expect(result.error).toMatchObject({ code: 'auth', message: 'claude: Invalid API key ***' });
  });
});
