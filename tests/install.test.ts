import { execFile } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { json } from './support/fake';
import { connect } from './support/mcp';
import { createWorld, PROJECT_ROOT } from './support/world';

const SLOW = 300_000;
// npm gets this machine's environment, since it needs its registry and cache. No agent is started with it.
const run = async (cwd, command, ...args) => (await promisify(execFile)(command, args, { cwd })).stdout;

/** The files of the checkout, committed or not, without what was installed or built. */
async function copyOfCheckout(world) {
  const copy = join(world.root, 'checkout');
  const files = (await run(PROJECT_ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')).split(
    '\0',
  );
  for (const file of files.filter((name) => name && existsSync(join(PROJECT_ROOT, name))))
    cpSync(join(PROJECT_ROOT, file), join(copy, file));
  return copy;
}

async function expectPanel(world, executable) {
  const result = await world.run(executable, [
    'panel',
    '--agents',
    'claude,codex',
    '--systemprompt',
    'security_reviewer',
    'Which?',
  ]);
  expect(result).toMatchObject({ code: 0, stdout: 'scripted answer\n' });
  expect(world.model.requests.some(({ system }) => system.includes('an attacker could'))).toBe(true);
}

describe.concurrent('outside the checkout', () => {
  test('the tarball is small, typed and self-contained', { timeout: SLOW }, async () => {
    const world = await createWorld();
    await run(PROJECT_ROOT, 'npm', 'pack', '--pack-destination', world.root);
    const filename = readdirSync(world.root).find((name) => name.endsWith('.tgz'));
    expect(statSync(join(world.root, filename)).size).toBeLessThan(1e6);
    const app = join(world.root, 'app');
    world.put(app, {
      'package.json': '{"type":"module"}',
      'use.ts':
        "import { ask, type RunResult } from 'cli-agents';\nexport const result: RunResult = await ask({ prompt: 'p' });\n// @ts-expect-error\nask({ prompt: 1 });",
    });
    await run(app, 'npm', 'install', '--offline', '--no-audit', join(world.root, filename));
    expect(readdirSync(join(app, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['cli-agents']);
    expect(readFileSync(join(app, 'node_modules/cli-agents/dist/THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(
      /commander [\s\S]*Permission is hereby granted/,
    );
    await run(
      app,
      join(PROJECT_ROOT, 'node_modules/.bin/tsc'),
      ...'--noEmit --strict --module nodenext --target es2022 use.ts'.split(' '),
    );
    await expectPanel(world, join(app, 'node_modules/.bin/cli-agents'));
  });

  test("the README's line installs it from a fresh clone", { timeout: SLOW }, async () => {
    const world = await createWorld();
    const checkout = await copyOfCheckout(world);
    const [, line] = /```sh\n(.*)/.exec(readFileSync(join(checkout, 'README.md'), 'utf8'));
    expect(readFileSync(join(checkout, 'docs/install.md'), 'utf8')).toContain(line);
    const prefix = join(world.root, 'prefix');
    await run(checkout, 'env', `npm_config_prefix=${prefix}`, 'npm_config_prefer_offline=true', 'sh', '-c', line);
    rmSync(checkout, { recursive: true });
    await expectPanel(world, join(prefix, 'bin/cli-agents'));
  });

  test('the single executable needs neither the checkout nor Node', { timeout: SLOW }, async () => {
    const world = await createWorld();
    const checkout = await copyOfCheckout(world);
    symlinkSync(join(PROJECT_ROOT, 'node_modules'), join(checkout, 'node_modules'));
    await run(checkout, 'npm', 'run', 'build:binary');
    const executable = join(world.bin, 'cli-agents');
    renameSync(join(checkout, 'build/cli-agents'), executable);
    rmSync(checkout, { recursive: true });
    await expectPanel(world, executable);

    // Claude Code is the one vendor that needs no Node either.
    const bare = join(world.root, 'bare');
    mkdirSync(bare);
    for (const tool of ['claude', 'git', 'sh', 'bash', 'touch', 'cat', 'ls']) {
      symlinkSync((await world.run('which', [tool])).stdout.trim(), join(bare, tool));
    }
    const env = { PATH: bare };
    const id = (await world.run(executable, ['ask', '--detach', 'go'], { env })).stdout.trim();
    expect(await world.run(executable, ['runs', 'wait', id], { env })).toMatchObject({
      code: 0,
      stdout: 'scripted answer\n',
    });
    expect((await json(world, ['runs', 'show', id])).status).toBe('ok');
    const { call } = await connect({ ...world, env: { ...world.env, ...env } }, [], [executable]);
    expect((await call('ask', { prompt: 'go' })).answer).toBe('scripted answer');
    expect(await world.run(executable, ['doctor', '--verify'], { env })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('holds'),
    });
  });
});
