import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { copyOfCheckout, expectPanel, run, SLOW } from './support/installing';
import { createWorld, PROJECT_ROOT } from './support/world';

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
    expect(line).not.toMatch(/\d\.\d/);
    // An earlier version's tarball stays in a clone, and must not be the one installed.
    world.put(checkout, { 'cli-agents-4.0.0.tgz': 'stale' });
    const prefix = join(world.root, 'prefix');
    await run(checkout, 'env', `npm_config_prefix=${prefix}`, 'npm_config_prefer_offline=true', 'sh', '-c', line);
    rmSync(checkout, { recursive: true });
    await expectPanel(world, join(prefix, 'bin/cli-agents'));
  });
});
