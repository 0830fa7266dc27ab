// Brings a checkout up to date, so that each npm script works from a fresh clone.
//   node scripts/ensure.mjs [dependencies] [vendors] [build]
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

function changedAt(path) {
  if (!existsSync(path)) return 0;
  const stats = statSync(path);
  const children = stats.isDirectory() ? readdirSync(path) : [];
  return Math.max(stats.mtimeMs, ...children.map((name) => changedAt(join(path, name))));
}

function runIfStale({ folder, product, sources, command }) {
  const cwd = join(root, folder);
  const madeAt = changedAt(join(cwd, product));
  if (madeAt > 0 && sources.every((source) => changedAt(join(cwd, source)) <= madeAt)) return;
  // Output goes to stderr: stdout belongs to the command that follows.
  const { status } = spawnSync(command, { cwd, shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

const installed = { product: 'node_modules/.package-lock.json', sources: ['package-lock.json'] };
// The flags undo what an enclosing `npm install --global` or `--omit=dev` passes down.
const install = 'npm ci --global=false --prefix . --include=dev --no-audit --no-fund';

const STEPS = {
  dependencies: { ...installed, folder: '.', command: `${install} --ignore-scripts` },
  vendors: { ...installed, folder: 'tests/vendors', command: install },
  build: {
    folder: '.',
    product: 'dist/cli.js',
    sources: ['src', 'systemprompts', 'skills', 'package.json', 'tsup.config.ts'],
    command: 'npm run --silent build',
  },
};

for (const name of process.argv.slice(2)) runIfStale(STEPS[name]);
