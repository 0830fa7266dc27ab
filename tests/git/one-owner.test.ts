import { spawnSync } from 'node:child_process';
import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { procTable } from '../../src/process/table';
import { fakeWorld, PATIENTLY, readIn } from '../support/fake';
import { PROJECT_ROOT, put } from '../support/plain-world';

test('the layout check lets only src/git/ and the throwaway repository reach a raw runner', () => {
  const folder = mkdtempSync(join(tmpdir(), 'layout-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  put(folder, {
    'tsconfig.json': '{}',
    'src/git/run.ts': 'export {};',
    'src/git/run-sync.ts': 'export {};',
    'src/git/history.ts': "import './run'; import './run-sync';",
    'src/testbed/throwaway-user.ts': "import '../git/run-sync';",
    'src/kinds/named.ts': "import '../git/history';",
    'src/kinds/raw.ts': "import '../git/run';",
    'src/sandbox/raw.ts': "import '../git/run-sync';",
  });
  const cruiser = join(PROJECT_ROOT, 'node_modules/dependency-cruiser/bin/dependency-cruise.mjs');
  const args = [cruiser, 'src', '-T', 'json', '-c', join(PROJECT_ROOT, '.dependency-cruiser.cjs')];
  const { stdout } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
  const refused = JSON.parse(stdout).summary.violations.map(({ from }) => from);
  expect(refused.sort()).toEqual(['src/kinds/raw.ts', 'src/sandbox/raw.ts']);
});

test('no other folder starts git by its name', () => {
  const source = join(PROJECT_ROOT, 'src');
  const starters = readdirSync(source, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.ts'))
    .filter((path) => /\b(capture|spawn\w*|exec\w*)\(\s*['`]git\b/.test(readFileSync(join(source, path), 'utf8')));
  expect(starters).toEqual([join('git', 'run.ts')]);
});

test.runIf(process.platform === 'linux').each([
  ['it has exited', 'exit 1', false],
  ['we are killed', 'exec sleep 30', true],
])('what git started is ended once %s', async (_, rest, kills) => {
  const world = await fakeWorld();
  rmSync(join(world.bin, 'git'), { force: true });
  put(world.bin, {
    git: `#!/bin/sh\nsetsid sh -c 'echo $$ > stray; exec sleep 30' >/dev/null 2>&1 &
until [ -s stray ]; do sleep 0.01; done\necho $$ > own\n${rest}\n`,
  });
  chmodSync(join(world.bin, 'git'), 0o755);
  const { child, done } = world.startCli(['review', '--uncommitted', '--agents', 'claude']);
  await vi.waitFor(() => expect(readIn(world, 'own')).toMatch(/\n/), PATIENTLY);
  const alive = () => ['own', 'stray'].filter((name) => procTable.get(Number(readIn(world, name))));
  if (kills) {
    expect(alive()).toHaveLength(2);
    child.kill('SIGKILL');
  }
  await done;
  await vi.waitFor(() => expect(alive()).toEqual([]), { timeout: 10_000 });
});

test.runIf(process.platform === 'linux')('a pid above the latest one means that every process is looked at', () => {
  const pidsSince = (pid) => procTable.all(pid).map((row) => row.pid);
  expect(pidsSince(2 ** 30)).toContain(process.ppid);
});
