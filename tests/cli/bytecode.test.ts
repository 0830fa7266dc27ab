import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fakeWorld } from '../support/fake';
import { PROJECT_ROOT } from '../support/world';

test("the build's bytecode never stands in for other code, and the command runs without it", async () => {
  const world = await fakeWorld();
  for (const folder of ['bin', 'dist'])
    cpSync(join(PROJECT_ROOT, folder), join(world.root, 'copy', folder), { recursive: true });
  const dist = join(world.root, 'copy/dist');
  const output = async (...args: string[]) =>
    (await world.run(process.execPath, [join(dist, '../bin/cli-agents.js'), ...args])).stdout;
  const version = await output('--version');
  const bytecode = join(
    dist,
    readdirSync(dist).find((name) => name.startsWith('bytecode-')),
  );

  // V8 itself would notice only a change of length.
  const edited = readFileSync(join(dist, 'cli.cjs'), 'utf8').replace('"--version"', '"--revised"');
  writeFileSync(join(dist, 'cli.cjs'), edited);
  expect(await output('--revised')).toBe(version);

  rmSync(bytecode, { recursive: true });
  expect(await output('ask', '-m', 'claude', 'hello')).toBe('fake answer\n');
});
