// A throwaway user who has cli-agents. Scripts import this file and call close(); tests import world.ts.
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scriptedConfig } from '../../src/agents/codex/account';
import { SCRIPTED_SETTINGS } from '../../src/agents/gemini/account';
import { loadAllChecks } from '../../src/doctor/checks';
import type { Finished, Started, StartOptions } from '../../src/testbed/programs';
import type { Script } from '../../src/testbed/script';
import { createThrowawayUser, type ThrowawayUser } from '../../src/testbed/throwaway-user';

export { put } from '../../src/testbed/put';
export type { ModelRequest, Script, Step, ToolCall } from '../../src/testbed/script';

export interface WorldOptions {
  /** Whether the pinned claude, codex and gemini are on PATH. They are unless this is false. */
  vendors?: boolean;
  /** Tools to leave off PATH, such as `bwrap`. */
  without?: string[];
}

export interface World extends ThrowawayUser {
  /** A config.toml that points Codex at the scripted model, with further top-level keys and tables. */
  codexConfig(top?: string, tables?: string): string;
  geminiSettings: typeof SCRIPTED_SETTINGS;
  cli(args: string[], options?: StartOptions): Promise<Finished>;
  startCli(args: string[], options?: StartOptions): Started;
}

/** Looks upwards, because a script's bundle may lie anywhere in the checkout, or outside it. */
function checkoutAbove(folder: string): string | undefined {
  if (existsSync(join(folder, 'tests/vendors/package.json'))) return folder;
  return dirname(folder) === folder ? undefined : checkoutAbove(dirname(folder));
}

export const PROJECT_ROOT = checkoutAbove(dirname(fileURLToPath(import.meta.url))) ?? process.cwd();
export const VENDOR_CHECKS = await loadAllChecks();
export const CLI_PATH = join(PROJECT_ROOT, 'bin/cli-agents.js');
/** `npm run test:versions` names other installations. */
export const VENDOR_BIN = process.env.TEST_VENDOR_BIN ?? join(PROJECT_ROOT, 'tests/vendors/node_modules/.bin');

// A system folder may hold an agent that is signed in, so none is on PATH: only links to these.
const TOOLS =
  `awk basename bash bwrap cat chmod cp cut date dd diff dirname echo env false find getconf git grep head id
  kill ln ls mkdir mkfifo mktemp mv nohup npm pgrep printenv printf ps pwd readlink realpath rm rmdir script sed seq
  setsid sh sleep socat sort stat stty tail tee test timeout tmux touch tr true uname wc which xargs yes`.split(/\s+/);

function linkTools(folder: string, without: string[]): string {
  const searched = (process.env.PATH ?? '').split(delimiter);
  mkdirSync(folder);
  symlinkSync(process.execPath, join(folder, 'node'));
  for (const tool of TOOLS.filter((name) => !without.includes(name))) {
    const found = searched.map((place) => join(place, tool)).find((path) => existsSync(path));
    if (found) symlinkSync(found, join(folder, tool));
  }
  return folder;
}

/** Copilot unpacks itself into each new home, so only its own tests put it on PATH. */
const USUAL_VENDORS = Object.keys(VENDOR_CHECKS).filter((name) => !VENDOR_CHECKS[name].unpacksInto);

function linkVendors(folder: string): string {
  mkdirSync(folder);
  for (const name of USUAL_VENDORS) symlinkSync(join(VENDOR_BIN, name), join(folder, name));
  return folder;
}

export async function createPlainWorld(
  script: Script = () => ({ text: 'scripted answer' }),
  { vendors = true, without = [] }: WorldOptions = {},
): Promise<World> {
  const missing = vendors ? USUAL_VENDORS.filter((name) => !existsSync(join(VENDOR_BIN, name))) : [];
  if (missing.length > 0) throw new Error(`Not installed: ${missing.join(', ')}. Run: node scripts/ensure.mjs vendors`);
  const user = await createThrowawayUser(script, {
    vendors: VENDOR_CHECKS,
    path: (root) =>
      [...(vendors ? [linkVendors(join(root, 'vendors'))] : []), linkTools(join(root, 'tools'), without)].join(
        delimiter,
      ),
  });
  const startCli = (args: string[], options?: StartOptions) =>
    user.start(process.execPath, [CLI_PATH, ...args], options);
  return {
    ...user,
    codexConfig: (top, tables) => scriptedConfig(user.model.url, top, tables),
    geminiSettings: SCRIPTED_SETTINGS,
    startCli,
    cli: (args, options) => startCli(args, options).done,
  };
}
