import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openRepository } from '../../src/git/git';
import { readWorkingTree } from '../../src/git/working-tree';
import { checkPatch } from '../../src/kinds/attempt/check';
import { whyHindered } from '../../src/kinds/attempt/hindrance';
import { seatbeltArguments } from '../../src/sandbox/seatbelt-profile';
import { callsIn, json } from '../support/fake';
import { needs } from '../support/needs';
import { fingerprint, worldOf } from './seats';

const { signal } = new AbortController();
const many = (folder) => Object.fromEntries(Array.from({ length: 510 }, (_, index) => [`${folder}/${index}`, 'x']));

async function jobIn({ repo }, fields = {}) {
  const start = await readWorkingTree(await openRepository(repo, signal), signal);
  return { cwd: start.root, start, task: 'Mend it', setup: null, check: 'npm test', checkTimeoutMs: 20_000, ...fields };
}

async function serve(context, address) {
  const server = createServer((socket) => socket.end());
  await new Promise((resolve) => server.listen(address, resolve));
  context.onTestFinished(() => void server.close());
  return server.address();
}

const adding = (path) => ({
  base64: btoa(
    `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+new\n`,
  ),
  files: [{ path, isNew: true }],
});

describe.concurrent('a check that we make fail', () => {
  test("is told from the project's own failure", async (context) => {
    const { world } = await worldOf({ a: 'true' });
    const { port } = await serve(context, { port: 0, host: '127.0.0.1' });
    world.put(world.repo, {
      '.gitignore': '.env\nlocal.json\ndist\n',
      '.env': 'SHOP_URL=x\n',
      'local.json': '',
      'dist/a.js': '',
    });
    world.put(world.repo, { 'test/retry.js': 'new Error("getaddrinfo EAI_AGAIN made.up")' });
    world.git('add', '-A');
    const job = await jobIn(world);
    const remedies = {
      'Error: getaddrinfo EAI_AGAIN registry.npmjs.org': '--allow-network',
      [`Error: connect ECONNREFUSED 127.0.0.1:${port}`]: '--allow-network',
      [`  connect(("localhost", ${port}))\nConnectionRefusedError: [Errno 111] Connection refused`]: '--allow-network',
      "OSError: [Errno 30] Read-only file system: '/opt/x'": '$TMPDIR',
      [`Error: ENOENT: no such file or directory, open '${job.cwd}/.env'`]: '--reveal .env',
      "KeyError: 'SHOP_URL'": '--reveal .env',
      "Error: Cannot find module '../local.json'": '--reveal local.json',
      "Error: Cannot find module './dist/a'": 'build what it tests',
      "Error: Cannot find module './dist/never-built'": null,
      'Error: getaddrinfo EAI_AGAIN made.up': null,
      'Error: getaddrinfo EAI_AGAIN host.invalid': null,
      'Error: connect ECONNREFUSED 127.0.0.1:1': null,
      '  ✓ reports a Read-only file system': null,
      '.env not found. Continuing without it.': null,
      "KeyError: 'OTHER'": null,
      "ENOENT: no such file or directory, open 'absent.json'": null,
    };
    for (const [output, remedy] of Object.entries(remedies)) {
      const failure = await whyHindered(job, { passed: false, exitCode: 1, output, oldBuilds: ['dist'] }, signal);
      expect(failure?.hint ?? null, output).toEqual(remedy && expect.stringContaining(remedy));
    }
  });

  test('costs no call, however early in its output it said so, and a retry can open the network', async (context) => {
    needs(context, 'bwrap');
    const { port } = await serve(context, { port: 0, host: '127.0.0.1' });
    const { world, attempt } = await worldOf({ a: 'touch a' });
    const check = `node -e 'net.connect(${port}, "127.0.0.1")' || { seq 9000; exit 1; }; test -f a`;
    expect((await attempt('--check', check)).error).toMatchObject({ hint: expect.stringContaining('--allow-network') });
    expect((await json(world, ['runs', 'retry', 'last'])).error.message).toContain("this machine's servers");
    expect(callsIn(world)).toEqual([]);
    const opened = await json(world, ['runs', 'retry', 'last', '--allow-network']);
    expect(opened).toMatchObject({ code: 0, checkBefore: 'failed', winner: 'a' });
  });
});

describe.concurrent('an old build', () => {
  const BUILT = {
    'dist/main.js': false,
    'dist/packages/a/index.js': false,
    'dist/packages/b/index.js': true,
    'packages/a/lib/0': false,
    'packages/a/node_modules/.tmp/a.tsbuildinfo': false,
    'packages/b/dist/index.js': true,
    'target/debug/app': false,
    'target/debug/deps/0': true,
    'build/app': false,
    'build/CMakeCache.txt': true,
    '.venv/lib/python3/site-packages/shop/a.py': false,
    '.venv/lib/python3/site-packages/other/a.py': true,
  };

  test.for([false, true])(
    'goes only for the packages that a patch changes; unsandboxed: %s',
    async (unsandboxedCheck, context) => {
      needs(context, 'bwrap');
      const { world } = await worldOf({ a: 'true' });
      const built = Object.keys(BUILT).filter(
        (path) => !unsandboxedCheck || !/^(target|build|packages\/a\/lib)/.test(path),
      );
      const info = '.venv/lib/python3/site-packages/shop-1.dist-info';
      world.put(world.repo, {
        '.gitignore': 'dist\nlib\ntarget\nbuild\nnode_modules\n.venv\n',
        'Cargo.toml': '',
        'packages/a/package.json': '{}',
        'packages/b/package.json': '{}',
        ...many('packages/a/lib'),
        ...many('target/debug/deps'),
        'target/debug/.fingerprint/a': '',
        '.venv/pyvenv.cfg': '',
        [`${info}/direct_url.json`]: `{"url": "file://${world.repo}", "dir_info": {}}`,
        [`${info}/RECORD`]: 'shop/a.py,,\n../../../bin/shop,,\n',
        ...Object.fromEntries(built.map((path) => [path, '\x7fELF'])),
      });
      const before = fingerprint(world);
      const job = await jobIn(world, { check: `ls ${built.join(' ')} 2>/dev/null`, unsandboxedCheck });
      const seen = async (changes) =>
        (await checkPatch(job, changes, { signal, warn() {} })).output.split('\n').slice(0, -1).sort();
      expect(await seen(adding('packages/a/new.ts'))).toEqual(built.filter((path) => BUILT[path]).sort());
      expect(await seen(adding('packages/b/new.ts'))).toContain('packages/a/node_modules/.tmp/a.tsbuildinfo');
      expect(fingerprint(world)).toEqual(before);
    },
  );

  test("of the set-up's stands in for no patch, and a check that builds tells them apart", async (context) => {
    needs(context, 'bwrap');
    const { world, attempt } = await worldOf({ good: 'echo 42 >> answer', bad: 'echo 41 > answer' });
    world.put(world.repo, { '.gitignore': 'dist\n', answer: '42\n' });
    const build = 'mkdir -p dist && cp answer dist';
    const stopped = await attempt('--no-judge', '--setup', build, '--check', 'grep 42 dist/answer');
    expect(stopped.error.hint).toContain('build what it tests');
    expect(callsIn(world)).toEqual([]);
    const { attempts } = await attempt('--no-judge', '--check', `${build} && grep 42 dist/answer`);
    expect(attempts.map(({ check }) => check)).toEqual(['passed', 'failed']);
  });

  test('is not removed through a link', async () => {
    const { world } = await worldOf({ a: 'true' });
    world.put(world.home, { 'shared/debug/.fingerprint/a': '', 'shared/debug/app': 'x' });
    world.put(world.repo, { 'Cargo.toml': '', '.gitignore': 'target\n' });
    const setup = `ln -s ${world.home}/shared target`;
    await checkPatch(await jobIn(world, { setup, check: 'true', unsandboxedCheck: true }), null, { signal, warn() {} });
    expect(existsSync(join(world.home, 'shared/debug/app'))).toBe(true);
  });
});

describe.concurrent("a model's code", () => {
  test.for([false, true])("reaches this machine's servers only if allowed: %s", async (allowNetwork, context) => {
    needs(context, 'bwrap');
    const { world } = await worldOf({ a: 'true' });
    const { port } = await serve(context, { port: 0, host: '127.0.0.1' });
    const [abstract, file] = [`\0${crypto.randomUUID()}`, join(world.home, 's')];
    for (const path of [abstract, file]) await serve(context, { path });
    world.put(world.repo, {
      'reach.cjs': `const net = require('net');
        const reach = (to) => new Promise((say) => net.connect(to, () => say(true)).on('error', () => say(false)));
        const own = net.createServer().listen(0, '127.0.0.1', async () => {
          const places = ${JSON.stringify([{ port, host: '127.0.0.1' }, { path: abstract }, { path: file }])};
          console.log((await Promise.all([...places, { port: own.address().port, host: '127.0.0.1' }].map(reach))).join());
          process.exit();
        });`,
    });
    const fields = {
      setup: 'node reach.cjs > by-setup',
      sandboxedSetup: true,
      check: 'cat by-setup; node reach.cjs',
      allowNetwork,
    };
    const { output } = await checkPatch(await jobIn(world, fields), null, { signal, warn() {} });
    expect(output).toBe(`true,true,false,true\n${allowNetwork},${allowNetwork},false,true\n[exit 0]`);
  });

  test("has on macOS only the loopback, less the servers' ports", () => {
    const outbound = (closedPorts) =>
      seatbeltArguments({ rules: [], sockets: [], keychain: false, closedPorts })[1].match(/.*network-outbound.*/g);
    expect(outbound(undefined)).toContain('(allow network-outbound (remote ip "*:*"))');
    expect(outbound([5432])).toEqual([
      '(allow network-outbound (remote ip "localhost:*"))',
      '(deny network-outbound (remote ip "localhost:5432"))',
    ]);
  });
});
