// Runs the access and contract tests on the oldest supported, the pinned and the newest release of each vendor.
//   npm run test:versions [-- [--install-only | --no-install] SET...]
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { VENDORS } from '../src/agents';
import type { Release } from '../src/transports/process/version';

interface VersionSet {
  pick(release: Release): string;
  tests: string[];
}

const CONTRACT = ['tests/contract', '--exclude', 'tests/contract/acp.test.ts'];
const SETS: Record<string, VersionSet> = {
  // These are refused for writing, so only the guards' scenarios and a plain call are asked of them.
  'oldest-read-only': { pick: ({ oldest }) => oldest['read-only'], tests: ['tests/contract/versions.test.ts'] },
  oldest: { pick: ({ oldest }) => oldest['workspace-write'], tests: CONTRACT },
  pinned: { pick: ({ tested }) => tested, tests: CONTRACT },
  newest: { pick: () => 'latest', tests: CONTRACT },
};

const args = process.argv.slice(2);
const named = args.filter((arg) => !arg.startsWith('--'));
const run = (command: string, env = process.env): boolean =>
  spawnSync(command, { shell: true, stdio: 'inherit', env }).status === 0;

function install(folder: string, { pick }: VersionSet): boolean {
  const packages = VENDORS.map(({ vendor: { release } }) => `${release.packageName}@${pick(release)}`);
  mkdirSync(folder, { recursive: true });
  const allowScripts = Object.fromEntries(VENDORS.map(({ vendor }) => [vendor.release.packageName, true]));
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ allowScripts }));
  return run(
    `npm install --prefix "${folder}" --no-audit --no-fund --ignore-scripts=false --save-exact ${packages.join(' ')}`,
  );
}

function trySet(name: string): string {
  const set = SETS[name];
  if (!set) return `FAILED: the sets are ${Object.keys(SETS).join(', ')}`;
  const folder = resolve('build/versions', name);
  if (!args.includes('--no-install') && !install(folder, set)) return 'FAILED to install';
  const env = {
    ...process.env,
    TEST_VENDOR_BIN: join(folder, 'node_modules/.bin'),
    TEST_VENDORS_ARE_OLD: name.startsWith('oldest') ? '1' : '',
  };
  const passed = args.includes('--install-only') || run(`npx vitest run ${set.tests.join(' ')}`, env);
  const { dependencies } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return `${passed ? 'ok' : 'FAILED'}: ${Object.entries(dependencies)
    .map((entry) => entry.join('@'))
    .join(' ')}`;
}

const outcomes = (named.length > 0 ? named : Object.keys(SETS)).map((name) => `${name.padEnd(18)}${trySet(name)}`);
console.log(outcomes.join('\n'));
if (outcomes.some((outcome) => outcome.includes('FAILED'))) process.exitCode = 1;
