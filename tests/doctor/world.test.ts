import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { IN_OWN_SESSION } from '../support/portable';
import { createWorld, VENDOR_BIN } from '../support/world';

const FIND_AGENTS = [
  '-c',
  'for name in claude codex gemini copilot; do found=$(command -v $name) && readlink $found; done',
];

test('the only agents on PATH are the pinned ones', async () => {
  const [bare, full] = [await createWorld(undefined, { vendors: false }), await createWorld()];
  expect((await bare.run('sh', FIND_AGENTS)).stdout).toBe('');
  expect((await full.run('sh', FIND_AGENTS)).stdout).toBe(
    `${VENDOR_BIN}/claude\n${VENDOR_BIN}/codex\n${VENDOR_BIN}/gemini\n`,
  );
});

describe.runIf(process.platform === 'linux')('when a test ends', () => {
  let world;

  test('a process in a session of its own is seen', async () => {
    world = await createWorld(undefined, { vendors: false });
    await world.run('sh', ['-c', `${IN_OWN_SESSION} sleep 20`]);
    await expect.poll(world.survivors).toHaveLength(1);
  });

  test('its world and its processes are gone', async () => {
    expect(existsSync(world.root)).toBe(false);
    await expect.poll(world.survivors).toEqual([]);
  });
});
