// The macOS workflow runs this on the real sandbox-exec. On Linux it holds bubblewrap to the same promises.
import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FOOTPRINTS } from '../../src/agents';
import { openRepository } from '../../src/git/git';
import { readWorkingTree } from '../../src/git/working-tree';
import { checkPatch } from '../../src/kinds/attempt/check';
import { Scope } from '../../src/process/scope';
import { openSandbox } from '../../src/sandbox/sandbox';
import { needs } from '../support/needs';
import { createWorld } from '../support/world';

const PROGRAM = process.platform === 'darwin' ? 'sandbox-exec' : 'bwrap';
const ALLOWED = [
  'echo x > new',
  'echo x > "$TMPDIR/new"',
  'git status',
  'test ! -e "$HOME/.npmrc" || cat "$HOME/.npmrc"',
  'echo x > "$(mktemp)"',
  `cd "$TMPDIR" && "${process.execPath}" -e 'net.createServer().listen("s").close(); fs.watch(".").close()'`,
  `"${process.execPath}" -e 'os.cpus()'`,
];
const FORBIDDEN = [
  'echo >> .git/config',
  'echo x > "$HOME/.ssh/new"',
  'grep SECRET "$HOME/.ssh/id"',
  'grep SECRET deep/*.pem',
  'ln deep/*.pem linked && grep SECRET linked',
  'mv deep moved',
];

test("this system's sandbox enforces a boundary", async (context) => {
  needs(context, PROGRAM);
  const world = await createWorld(undefined, { vendors: false });
  world.put(world.home, { '.ssh/id': 'SECRET', '.npmrc': 'SECRET' });
  world.put(world.repo, { 'deep/a "b\\ é.pem': 'SECRET' });
  const place = { cwd: realpathSync(world.repo), env: { HOME: world.home, PATH: process.env.PATH } };
  const working = (wrap) =>
    [...ALLOWED, ...FORBIDDEN].filter((command) => {
      const { file, args, cwd, env } = wrap({ ...place, file: '/bin/sh', args: ['-c', command] });
      return spawnSync(file, args, { cwd, env, timeout: 20_000 }).status === 0;
    });
  const scope = new Scope();
  try {
    const sandbox = await openSandbox(
      { ...place, footprints: FOOTPRINTS, writes: true, hide: ['**/*.pem'], projects: [], needs: {} },
      scope,
    );
    const inside = working(sandbox.wrap);
    sandbox.close();
    expect(inside).toEqual(ALLOWED);
  } finally {
    scope.close();
  }
  const outside = working((launch) => ({ ...launch, env: { ...launch.env, TMPDIR: world.tmp } }));
  expect(outside).toEqual([...ALLOWED, ...FORBIDDEN]);
});

test("a check in this system's sandbox has what is installed, and cannot reach the checkout", async (context) => {
  needs(context, PROGRAM);
  const world = await createWorld(undefined, { vendors: false });
  const cwd = realpathSync(world.repo);
  world.put(cwd, { '.gitignore': 'node_modules\nnotes\n', 'node_modules/a/index.js': '', notes: 'x' });
  const { signal } = new AbortController();
  const start = await readWorkingTree(await openRepository(cwd, signal), signal);
  const run = (check, unsandboxedCheck) =>
    checkPatch({ cwd, start, setup: null, check, checkTimeoutMs: 20_000, unsandboxedCheck }, null, {
      signal,
      warn() {},
    });
  expect(await run(`"${process.execPath}" -r a -e 1 && git log -1 && touch new`, false)).toMatchObject({
    passed: true,
  });
  const reading = `cat "${join(cwd, 'notes')}"`;
  expect([(await run(reading, false)).passed, (await run(reading, true)).passed]).toEqual([false, true]);
});
