import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Chalk } from 'chalk';
import { describe, expect, test } from 'vitest';
import { renderMarkdown } from '../../src/cli/markdown';
import { fake, fakeWorld, json, readIn, runsFolderOf, shell } from '../support/fake';
import { needsLinux } from '../support/needs';
import { inTerminal } from '../support/portable';

const answering = (text) =>
  fakeWorld(`read(); const text = ${JSON.stringify(text)}; for (const piece of text) say(piece); answer(text);`);

/** Runs the line on a pseudo-terminal. */
const onTerminal = (world, line, env = {}) =>
  shell(world, inTerminal(`stty cols 60 rows 24; ${line}`), {
    env: { TERM: 'xterm', SHELL: '/bin/sh', ...env },
    input: 'open',
  });

describe.concurrent('stdout', () => {
  const HOSTILE = '  safe \x1b]0;title\x07\x1b[2Jtext\x9b1m\r\n';

  test('redirected, it is the answer exactly, and --stream goes to stderr', async () => {
    const world = await answering(HOSTILE);
    expect(await world.cli(['ask', 'go'])).toMatchObject({ stdout: HOSTILE, stderr: '' });
    const streamed = await world.cli(['ask', 'go', '--stream']);
    expect(streamed.stdout).toBe(HOSTILE);
    expect(streamed.stderr).toMatch(/safe .*text/);
    expect(streamed.stderr).not.toContain('\x1b');
  });

  test.each(['', '--stream', '--json'])(
    'on a terminal, no control sequence of the agent arrives (%s)',
    async (option) => {
      const world = await answering(HOSTILE);
      const { stdout } = await onTerminal(world, `cli-agents ask go ${option}`);
      for (const sequence of ['\x1b]', '\x1b[2J', '\x9b', '\x07']) expect(stdout).not.toContain(sequence);
      expect(stdout).toMatch(/run [0-9a-f]{12} · /);
      if (option !== '--json') expect(stdout.match(/safe/g)).toHaveLength(1);
    },
  );

  test('on a terminal, the closing line names the model, and --detach says how to follow the run', async () => {
    const world = await fakeWorld(
      "read(); emit({ type: 'system', subtype: 'init', session_id: 's', model: 'large-9' }); answer('ok');",
    );
    expect((await onTerminal(world, 'cli-agents ask go')).stdout).toMatch(/run [0-9a-f]{12} · .*large-9/);
    const { stdout } = await onTerminal(world, 'cli-agents ask go --detach');
    const id = stdout.slice(0, 12);
    expect(stdout).toContain(`cli-agents runs watch ${id}`);
    expect(await world.cli(['runs', 'wait', id])).toMatchObject({ code: 0, stdout: 'ok\n' });
  });

  test('colour follows the terminal, NO_COLOR and FORCE_COLOR', async () => {
    const world = await answering('## Title');
    expect((await onTerminal(world, 'cli-agents ask go')).stdout).toContain('\x1b[36mTitle');
    expect(
      (await onTerminal(world, 'cli-agents ask go', { NO_COLOR: '1' })).stdout.replaceAll('\x1b', 'ESC'),
    ).not.toMatch(/ESC\[\d+m/);
    expect((await world.cli(['ask'], { env: { FORCE_COLOR: '1' } })).stderr).toContain('\x1b[31merror');
  });

  test('under GitHub Actions no line can be a workflow command', async () => {
    const text = '::error::one\n  ::add-mask::two\r::warning::three\nsee ##[error]four\nstd::vector';
    const world = await answering(text);
    const COMMAND = /^\s*::|##\[/m;
    expect((await world.cli(['ask', 'go'])).stdout).toMatch(COMMAND);
    const env = { GITHUB_ACTIONS: 'true' };
    for (const args of [
      ['ask', 'go', '--stream'],
      ['panel', 'go', '--stream'],
    ]) {
      const { stdout, stderr } = await world.cli(args, { env });
      expect(`${stdout}\n${stderr}`).not.toMatch(COMMAND);
      expect(stdout).toContain('std::vector');
    }
    const { stdout } = await world.cli(['ask', 'go', '--json'], { env });
    expect(stdout).not.toMatch(COMMAND);
    expect(JSON.parse(stdout).answer).toBe(text);
    await shell(world, 'cli-agents ask go > answer.txt', { env });
    expect(readIn(world, 'answer.txt')).toBe(`${text}\n`);
  });

  test('5 MB reach a slow pipe whole, and a closed pipe is quiet', async () => {
    const world = await fakeWorld("answer('x'.repeat(5e6));");
    expect((await shell(world, 'cli-agents ask go | (sleep 2; wc -c)')).stdout.trim()).toBe('5000001');
    expect(await shell(world, 'set -o pipefail; cli-agents ask go | head -c 1')).toMatchObject({
      code: 0,
      stdout: 'x',
      stderr: '',
    });
  });
});

describe.concurrent('an answer that was paid for is never lost', () => {
  test('to a full stdout', async (context) => {
    needsLinux(context, '/dev/full');
    const { code, stderr } = await shell(await fakeWorld(), 'cli-agents ask go > /dev/full');
    expect(code).toBe(1);
    expect(stderr).toMatch(/fake answer[\s\S]*ENOSPC/);
    expect((await shell(await fakeWorld(), 'cli-agents roles > /dev/full')).code).toBe(1);
  });

  test('to an --output that fails', async (context) => {
    needsLinux(context, '/dev/full');
    const world = await fakeWorld();
    expect(await world.cli(['ask', 'go', '-o', '/dev/full'])).toMatchObject({
      code: 4,
      stdout: 'fake answer\n',
      stderr: expect.stringContaining('ENOSPC'),
    });
    const council = await world.cli('council --mode panel --agents claude --topic go --output /dev/full'.split(' '));
    expect(council).toMatchObject({ code: 4, stdout: expect.stringContaining('> fake answer') });
  });

  test('to a state folder that cannot be written, before or during the call', async () => {
    const world = await fakeWorld();
    const expected = { code: 0, stdout: 'fake answer\n', stderr: expect.stringMatching(/^warning: The run .*saved/) };
    expect(await world.cli(['ask', 'go'], { env: { CLI_AGENTS_STATE_DIR: 'README.md/state' } })).toMatchObject(
      expected,
    );
    fake(world, `fs.rmSync('${runsFolderOf(world)}', { recursive: true }); answer('fake answer');`);
    expect(await world.cli(['ask', 'go'])).toMatchObject(expected);
  });

  test("to a background run's folder that takes no more", async () => {
    const world = await fakeWorld();
    const full = `${world.root}/full`;
    fake(world, `fs.writeFileSync('${full}', ''); answer('fake answer');`);
    world.put(world.root, {
      'full-disk.cjs': `const fs = require('node:fs'), write = fs.writeFileSync;
      fs.writeFileSync = (path, ...rest) => {
        if (String(path).startsWith('${runsFolderOf(world)}') && fs.existsSync('${full}')) throw new Error('ENOSPC');
        return write(path, ...rest);
      };`,
    });
    const env = { NODE_OPTIONS: `--require ${world.root}/full-disk.cjs` };
    const id = (await world.cli(['ask', 'go', '--detach'], { env })).stdout.trim();
    expect(await world.cli(['runs', 'wait', id])).toMatchObject({
      code: 0,
      stdout: 'fake answer\n',
      stderr: expect.stringContaining(`kept in ${world.tmp}`),
    });
    await world.cli(['runs', 'prune', '--older-than', '0']);
    expect(readdirSync(world.tmp)).toEqual([]);
  });

  test('to Ctrl-C in a council that is not saved', async () => {
    const world = await fakeWorld(
      "read(); if (model === 'a') return answer('FINISHED'); say('HALF'); await sleep(300); process.kill(process.ppid, 'SIGINT'); stay();",
    );
    const { code, stdout, stderr } = await world.cli(
      'panel --agents claude:a,claude:b --concurrency 1 --no-save go'.split(' '),
    );
    expect([code, stdout]).toEqual([130, '']);
    expect(stderr).toMatch(/> FINISHED[\s\S]*cut off[\s\S]*> HALF/);
  });
});

describe.concurrent('--output', () => {
  test('replaces the file behind a link, keeping its mode, and leaves nothing else', async () => {
    const world = await fakeWorld();
    world.put(world.repo, { 'out/real.md': 'old' });
    chmodSync(join(world.repo, 'out/real.md'), 0o600);
    symlinkSync('real.md', join(world.repo, 'out/link.md'));
    expect((await world.cli(['ask', 'go', '-o', 'out/link.md'])).stdout).toBe('fake answer\n');
    expect(readIn(world, 'out/real.md')).toBe('fake answer\n');
    expect(lstatSync(join(world.repo, 'out/link.md')).isSymbolicLink()).toBe(true);
    expect(statSync(join(world.repo, 'out/real.md')).mode & 0o777).toBe(0o600);
    expect(readdirSync(join(world.repo, 'out'))).toEqual(['link.md', 'real.md']);
  });

  test('writes through a link that leads to no file yet', async () => {
    const world = await fakeWorld();
    symlinkSync('src/new.md', join(world.repo, 'link.md'));
    await world.cli(['ask', 'go', '-o', 'link.md']);
    expect(readIn(world, 'src/new.md')).toBe('fake answer\n');
  });

  test('appends to an open descriptor, feeds a slow pipe, and does not replace the file behind stdout', async () => {
    const world = await fakeWorld("answer('x'.repeat(200_000));");
    await shell(world, 'echo old > log; cli-agents ask go -o /dev/fd/7 7>> log');
    expect(readIn(world, 'log')).toMatch(/^old\nx{200000}\n$/);
    const slow = await shell(world, 'cli-agents ask go -o >(sleep 2; wc -c >&2) > /dev/null');
    expect([slow.code, slow.stderr.trim()]).toEqual([0, '200001']);
    expect(await shell(world, 'cli-agents ask go -o log >> log')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('goes there too'),
    });
  });

  test('gives up on a named pipe that nobody reads', async () => {
    expect(await shell(await fakeWorld(), 'mkfifo f; cli-agents ask go -o f')).toMatchObject({
      code: 4,
      stdout: 'fake answer\n',
    });
  });

  test('sends no control sequence to a terminal', async () => {
    const { stdout } = await onTerminal(await answering('a\x1b[2Jb'), 'cli-agents ask go -q -o /dev/tty > /dev/null');
    expect(stdout.trim()).toBe('ab');
  });

  test.each(['ask', 'panel'])('is untouched if no agent answered the %s', async (command) => {
    const world = await fakeWorld("say('half'); fail('no');");
    world.put(world.repo, { 'out.md': 'old' });
    expect(await json(world, [command, 'go', '-o', 'out.md'])).toMatchObject({
      code: 1,
      status: 'failed',
      answer: null,
    });
    expect(readIn(world, 'out.md')).toBe('old');
  });
});

test('Markdown keeps every word, wraps to the width, and leaves code alone', () => {
  const source =
    '## Plan\n\nCall `f(a, b)` in __init__.py, **then** see [docs](http://x.test) if a < b && c.\n\n1. one\n   - nested\n2. [ ] two\n\n```\nif (a) { **b** }\n```\n\n| A | B |\n|---|---|\n| 1 | 22 |';
  const shown = renderMarkdown(source, new Chalk({ level: 1 }), 40)
    .replaceAll('\x1b', 'ESC')
    .replace(/ESC\[\d+m/g, '');
  expect(shown).toBe(
    'Plan\n\nCall f(a, b) in __init__.py, then see\ndocs (http://x.test) if a < b && c.\n\n1. one\n   • nested\n2. [ ] two\n\n    if (a) { **b** }\n\nA  B\n─  ──\n1  22',
  );
});

test.each(['2*a*b and f(x)**2 + y**2', '3. three\n7. seven', '| A | B |\n|---|---|\n| `a || b` | last |'])(
  'Markdown changes nothing in %j',
  (source) => {
    expect(renderMarkdown(source, new Chalk({ level: 1 }), 80)).toBe(source);
  },
);
