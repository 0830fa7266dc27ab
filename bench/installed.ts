import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PROJECT_ROOT, type World } from '../tests/support/plain-world';

function install(): string {
  const folder = mkdtempSync(join(tmpdir(), 'cli-agents-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  const npm = (...args: string[]) => execFileSync('npm', [...args, '--ignore-scripts', '--silent'], { cwd: folder });
  npm('pack', PROJECT_ROOT);
  const [tarball] = readdirSync(folder);
  npm('install', '--global', '--prefix', folder, '--offline', '--no-audit', `./${tarball}`);
  return join(folder, 'bin/cli-agents');
}

/** The command as users have it: packed, and installed from the tarball. */
export const CLI_PATH = install();

export function withInstalledCommand(world: World): World {
  const startCli: World['startCli'] = (args, options) => world.start(process.execPath, [CLI_PATH, ...args], options);
  return { ...world, startCli, cli: (args, options) => startCli(args, options).done };
}
