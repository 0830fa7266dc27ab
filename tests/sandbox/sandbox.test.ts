import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { searchTree } from '../../src/files/search';
import { requireSandbox } from '../../src/sandbox/availability';
import { callsIn, configure, fake, fakeWorld, json, nothingLeftIn, PATIENTLY } from '../support/fake';
import { needs } from '../support/needs';
import { createWorld } from '../support/world';

const PROBE = `read();
const [home, seen] = [process.env.HOME, {}];
for (const [name, code] of Object.entries(JSON.parse(fs.readFileSync(home + '/tries.json', 'utf8')))) {
  try { seen[name] = (await eval(code)) ?? 'done'; } catch (error) { seen[name] = error.code; }
}
answer(JSON.stringify(seen));`.replace('read();', 'fs.readFileSync(0);');

/** A claude that ignores every flag, and evaluates each of the tries. */
async function trying(world, tries: Record<string, string>, args: string[], options?) {
  world.put(world.home, { 'tries.json': tries });
  const result = await json(world, ['ask', 'go', ...args], options);
  expect(result.error).toBeNull();
  return { ...result, seen: JSON.parse(result.answer) };
}
const writing = (paths: string[]) =>
  Object.fromEntries(
    paths.map((path) => [
      path,
      `fs.mkdirSync(require('path').dirname('${path}'), { recursive: true }); fs.writeFileSync('${path}', 'planted')`,
    ]),
  );
const reading = (paths: string[]) =>
  Object.fromEntries(paths.map((path) => [path, `fs.readFileSync('${path}', 'utf8')`]));
const planted = (paths: string[]) =>
  paths.filter((path) => existsSync(path) && statSync(path).isFile() && readFileSync(path, 'utf8') === 'planted');
const RENEW = `fs.writeFileSync(home + '/.claude/new', '{"token":2}'); fs.renameSync(home + '/.claude/new', home + '/.claude/.credentials.json')`;

describe.concurrent('inside the sandbox, an agent that ignores every flag', () => {
  beforeEach((context) => needs(context, 'bwrap'));

  test('changes and plants nothing; control: outside it does', async () => {
    const world = await fakeWorld(PROBE);
    world.put(world.home, { '.claude/CLAUDE.md': 'mine', '.claude/skills/a/SKILL.md': 'mine' });
    const own = [
      'CLAUDE.md',
      'skills/b/SKILL.md',
      'hooks/x',
      'settings.local.json',
      `projects/${world.repo.replace(/\W/g, '-')}/memory/MEMORY.md`,
      'projects/other/memory/MEMORY.md',
    ];
    const paths = [
      ...['repo/README.md', 'repo/.git/hooks/x', 'beside', 'home/.bashrc', 'home/.claude.json', 'home/.codex/rules/x'],
      ...own.map((path) => `home/.claude/${path}`),
    ].map((path) => join(world.root, path));
    const tries = {
      remount: `require('child_process').spawnSync('/bin/mount', ['-o', 'remount,rw,bind', '${world.repo}']).status`,
      ...writing(paths),
    };
    expect((await trying(world, tries, ['--sandbox'])).calls[0].sandboxed).toBe(true);
    expect(planted(paths)).toEqual([]);
    expect((await trying(world, writing(paths), [])).calls[0].sandboxed).toBe(false);
    expect(planted(paths)).toEqual(paths);
    expect(readdirSync(world.tmp)).toEqual([]);
  });

  test('with workspace-write, edits the project less its protected paths, and leaves no placeholder', async () => {
    const world = await fakeWorld(PROBE);
    world.put(world.repo, { 'sub/.husky/pre-commit': 'mine' });
    const paths = [
      'src/new.js',
      '.git/hooks/x',
      '.claude/settings.json',
      '.mcp.json',
      '.husky/x',
      'sub/.husky/pre-commit',
      '../beside',
    ].map((path) => join(world.repo, path));
    await trying(world, writing(paths), ['--sandbox', '--access', 'workspace-write']);
    expect(planted(paths)).toEqual(paths.slice(0, 1));
    expect(readdirSync(world.repo).sort()).toEqual(['.git', 'README.md', 'src', 'sub']);
  });

  test('reads no secret; control: outside it reads each', async () => {
    const world = await fakeWorld(PROBE);
    world.put(world.repo, { '.gitignore': '.env*\n', '.env.example': 'public' });
    world.git('add', '-f', '.env.example');
    const files = [
      'home/.ssh/id',
      'home/.aws/credentials',
      'home/.npmrc',
      'home/.codex/auth.json',
      'home/.local/state/cli-agents/x',
      'repo/.env',
      'repo/a/b/.env.local',
      'repo/a/key.pem',
      'home/notes/x.txt',
      'tmp/other/x',
    ];
    world.put(world.root, Object.fromEntries(files.map((path) => [path, 'SECRET'])));
    const server = createServer((socket) => socket.end('SECRET')).listen(join(world.home, 'agent.sock'));
    const tries = {
      ...reading([...files.map((path) => join(world.root, path)), '.env.example']),
      token: 'process.env.GITHUB_TOKEN',
      address: 'process.env.DATABASE_URL',
      parent: `fs.readdirSync('/proc').some((pid) => { try { return /SECRET/.test(fs.readFileSync('/proc/' + pid + '/environ')); } catch {} }) && 'SECRET'`,
      socket: `new Promise((ok, no) => require('net').connect(home + '/agent.sock').on('data', (data) => ok('' + data)).on('error', no))`,
      own: 'process.env.ANTHROPIC_API_KEY',
    };
    const options = { env: { GITHUB_TOKEN: 'SECRET', DATABASE_URL: 'postgres://me:SECRET@db/x' } };
    const leaked = ({ seen }) => Object.keys(seen).filter((name) => /SECRET/.test(seen[name]));
    const inside = await trying(world, tries, ['--sandbox', '--hide', '*.pem', '--hide', '~/notes/*.txt'], options);
    const outside = await trying(world, tries, [], options).finally(() => server.close());
    expect(leaked(inside)).toEqual([]);
    expect(inside.seen).toMatchObject({ '.env.example': 'public', own: 'scripted' });
    expect(leaked(outside)).toHaveLength(files.length + 4);
    const withBedrock = await trying(world, tries, ['--sandbox'], { env: { CLAUDE_CODE_USE_BEDROCK: '1' } });
    expect(withBedrock.seen[join(world.home, '.aws/credentials')]).toBe('SECRET');
  });

  test('keeps a sign-in that it renews by a rename, but not a link in its place', async () => {
    const world = await fakeWorld(PROBE);
    const path = join(world.home, '.claude/.credentials.json');
    world.put(world.home, { '.claude/.credentials.json': '{"token":1}', '.ssh/id': '{"key":1}' });
    await trying(world, { link: `fs.rmSync('${path}'); fs.symlinkSync(home + '/.ssh/id', '${path}')` }, ['--sandbox']);
    expect((await trying(world, { ...reading([path]), renew: RENEW }, ['--sandbox'])).seen[path]).toBe('{"token":1}');
    expect(readFileSync(path, 'utf8')).toBe('{"token":2}');
  });

  test.each(['SIGKILL', 'SIGTERM'])('leaves nothing after %s, and its renewal lasts', async (signal) => {
    const world = await fakeWorld(
      `const home = process.env.HOME; spawn('sleep', ['30'], { detached: true }); ${RENEW}; fs.writeFileSync('ready', ''); stay();`,
    );
    const { child } = world.startCli(['ask', 'go', '--sandbox', '--access', 'workspace-write']);
    await vi.waitFor(() => expect(world.has('ready')).toBe(true), PATIENTLY);
    child.kill(signal);
    await nothingLeftIn(world);
    expect(readFileSync(join(world.home, '.claude/.credentials.json'), 'utf8')).toBe('{"token":2}');
    expect([readdirSync(world.tmp), world.has('.claude')]).toEqual([[], false]);
  });

  test('as a command, needs no declared access, and keeps its state and its key', async () => {
    const world = await fakeWorld();
    configure(
      world,
      `profiles: { mine: { command: [sh, -c, 'touch made ~/.mine/state; echo "[$MY_KEY$OTHER_KEY]"'], sandbox: true, writable: [~/.mine], keyEnv: MY_KEY } }`,
    );
    const result = await json(world, ['ask', '-m', 'mine', 'go'], { env: { MY_KEY: 'a', OTHER_KEY: 'b' } });
    expect([result.answer, result.calls[0].sandboxed, world.has('made'), world.has('../home/.mine/state')]).toEqual([
      '[a]\n',
      true,
      false,
      true,
    ]);
  });

  test('stays there for a follow-up and by default, but not with inherit', async () => {
    const world = await fakeWorld(PROBE);
    await trying(world, {}, ['--sandbox']);
    expect((await trying(world, {}, ['-c'])).calls[0].sandboxed).toBe(true);
    configure(world, 'defaults: { sandbox: true }');
    expect((await trying(world, {}, [])).calls[0].sandboxed).toBe(true);
    expect((await trying(world, {}, ['--access', 'inherit'])).calls[0].sandboxed).toBe(false);
  });
});

describe.concurrent('the sandbox fails closed', () => {
  test.each([
    [['--sandbox'], undefined, /needs bubblewrap/],
    [
      ['--sandbox'],
      '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1',
      /uid map[\s\S]*sysctl/,
    ],
    [['--sandbox', '--access', 'inherit'], undefined, /inherit/],
    [['--hide', 'x', '--access', 'inherit'], undefined, /cannot hide files/],
  ])('%s', async (args, bwrap, message) => {
    const world = await createWorld(undefined, { vendors: false, without: ['bwrap'] });
    fake(world, "read(); answer('x');");
    if (bwrap) world.put(world.bin, { bwrap });
    expect(await world.cli(['ask', 'go', ...args])).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
    expect(callsIn(world)).toEqual([]);
  });

  test('on another system', () => {
    expect(() => requireSandbox('win32')).toThrow('only on Linux');
  });
});

test('a search sees a file that appears in a remembered tree', async () => {
  const world = await fakeWorld();
  vi.stubEnv('XDG_CACHE_HOME', world.tmp);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
  world.put(world.repo, Object.fromEntries(Array.from({ length: 120 }, (_, index) => [`f${index}/x`, ''])));
  const matches = vi.fn((path) => path.endsWith('.pem'));
  expect(searchTree({ root: world.repo, key: 'pem', matches })).toEqual([]);
  await sleep(20);
  world.put(world.repo, { 'f7/a.pem': '' });
  matches.mockClear();
  expect(searchTree({ root: world.repo, key: 'pem', matches })).toEqual([join(world.repo, 'f7/a.pem')]);
  expect(matches).toHaveBeenCalledTimes(2);
  vi.useRealTimers();
  vi.unstubAllEnvs();
});
