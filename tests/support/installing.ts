import { execFile } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { PROJECT_ROOT } from './world';

export const SLOW = 300_000;
// npm gets this machine's environment, since it needs its registry and cache. No agent is started with it.
export const run = async (cwd, command, ...args) => (await promisify(execFile)(command, args, { cwd })).stdout;

/** The files of the checkout, committed or not, without what was installed or built. */
export async function copyOfCheckout(world) {
  const copy = join(world.root, 'checkout');
  const files = (await run(PROJECT_ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')).split(
    '\0',
  );
  for (const file of files.filter((name) => name && existsSync(join(PROJECT_ROOT, name))))
    cpSync(join(PROJECT_ROOT, file), join(copy, file));
  return copy;
}

export async function expectPanel(world, executable) {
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
