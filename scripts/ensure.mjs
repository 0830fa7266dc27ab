// Brings a checkout up to date, so that each npm script works from a fresh clone.
//   node scripts/ensure.mjs [dependencies] [vendors] [acp] [sdks] [build]
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import oldNode from '../bin/old-node.js';

if (parseInt(process.versions.node, 10) < 20) {
  console.error(oldNode);
  process.exit(1);
}

const root = fileURLToPath(new URL('..', import.meta.url));
const SOURCES = [
  'src',
  'systemprompts',
  'skills',
  'scripts',
  'bin',
  'package.json',
  'package-lock.json',
  'tsup.config.ts',
];

function run(command, cwd) {
  // An enclosing `npm pack --dry-run` or `npm install --global` passes its settings down.
  const env = {
    ...process.env,
    npm_config_dry_run: 'false',
    npm_config_global: 'false',
    npm_config_location: 'project',
  };
  // Output goes to stderr: stdout belongs to the command that follows.
  const { status } = spawnSync(command, { cwd, env, shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

const packagesIn = (lockfile) => (existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')).packages : {});

function install(folder, flags, command = 'ci') {
  const installed = packagesIn(join(folder, 'node_modules/.package-lock.json'));
  const wanted = Object.entries(packagesIn(join(folder, 'package-lock.json'))).filter(
    ([path, { optional }]) => path && !optional,
  );
  if (wanted.length > 0 && wanted.every(([path, { version }]) => installed[path]?.version === version)) return;
  run(`npm ${command} --prefix . --include=dev --no-audit --no-fund ${flags}`, folder);
}

function changedAt(path) {
  if (!existsSync(path)) return 0;
  const stats = statSync(path);
  const children = stats.isDirectory() ? readdirSync(path) : [];
  return Math.max(stats.mtimeMs, ...children.map((name) => changedAt(join(path, name))));
}

const STEPS = {
  dependencies: () => install(root, '--ignore-scripts'),
  vendors() {
    install(join(root, 'tests/vendors'), '--ignore-scripts=false');
    // Claude Code comes as a stub, which its install script replaces. npm 12 skips that script.
    const claude = join(root, 'tests/vendors/node_modules/@anthropic-ai/claude-code');
    if (statSync(join(claude, 'bin/claude.exe')).size < 2 ** 20) run('node install.cjs', claude);
  },
  // OpenCode's install script would start it. The lockfile lacks some optional builds, which `npm ci` refuses.
  acp: () => install(join(root, 'tests/acp-agents'), '--ignore-scripts', 'install --no-save'),
  // The optional packages are further copies of the executables.
  sdks: () => install(join(root, 'bench/sdks'), '--ignore-scripts --omit=optional'),
  build() {
    const builtAt = changedAt(join(root, 'dist/index.d.ts'));
    if (SOURCES.some((source) => changedAt(join(root, source)) > builtAt)) run('npm run --silent build', root);
  },
};

for (const name of process.argv.slice(2)) STEPS[name]();
