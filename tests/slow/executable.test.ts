import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { json } from '../support/fake';
import { copyOfCheckout, expectPanel, run, SLOW } from '../support/installing';
import { connect } from '../support/mcp';
import { createWorld, PROJECT_ROOT } from '../support/world';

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
