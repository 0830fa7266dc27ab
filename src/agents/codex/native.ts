// npm's `codex` is a Node script that only starts the native executable. Starting that ourselves saves a start of Node.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, sep } from 'node:path';
import { fileStamp, recall, writeMemo } from '../../files/memo';
import type { Executable } from '../../process/probe';
import { behindShim } from '../../process/windows-shim';

/** The SHA-256 of each bin/codex.js that this file imitates. Read a new one before adding it. */
const KNOWN_LAUNCHERS = ['f9b71b1aa583ce0044f5b064997068db96696706e1922eff0dd071e25d9e6004'];
const LAUNCHER = join(sep, 'node_modules/@openai/codex/bin/codex.js');
const PROCESSORS: Record<string, string> = { x64: 'x86_64', arm64: 'aarch64' };
const SYSTEMS: Record<string, string> = {
  linux: 'unknown-linux-musl',
  darwin: 'apple-darwin',
  win32: 'pc-windows-msvc',
};
/** What pnpm and Vite+ leave in a folder above their packages. */
const OTHER_MANAGERS = ['node_modules/.modules.yaml', '@openai/codex.json'];

const hasOtherManager = (folder: string): boolean =>
  OTHER_MANAGERS.some((mark) => existsSync(join(folder, mark))) ||
  (dirname(folder) !== folder && hasOtherManager(dirname(folder)));

const isBun = (launcher: string, env: NodeJS.ProcessEnv): boolean =>
  launcher.includes(join('.bun', 'install', 'global')) ||
  Boolean(env.npm_config_user_agent?.includes('bun/') || env.npm_execpath?.includes('bun'));

/** It is remembered, since loading node:crypto takes longer than all else here. */
function hashOf(launcher: string): string {
  const key = `sha256 ${fileStamp(launcher)}`;
  const known = recall(key);
  if (known) return known;
  const { createHash }: typeof import('node:crypto') = createRequire(launcher)('node:crypto');
  const hash = createHash('sha256').update(readFileSync(launcher)).digest('hex');
  writeMemo(key, hash);
  return hash;
}

function nativeFile(launcher: string): string {
  const { platform, arch } = process;
  const manifest = createRequire(launcher).resolve(`@openai/codex-${platform}-${arch}/package.json`);
  const name = platform === 'win32' ? 'codex.exe' : 'codex';
  return realpathSync(join(dirname(manifest), 'vendor', `${PROCESSORS[arch]}-${SYSTEMS[platform]}`, 'bin', name));
}

/** What npm's launcher would start. Undefined for a wrapper, an unknown launcher or another manager's installation. */
export function nativeCodex(file: string, env: NodeJS.ProcessEnv = process.env): Executable | undefined {
  try {
    const entry = behindShim(file, env).at(-1) ?? file;
    const launcher = realpathSync(entry);
    if (!launcher.endsWith(LAUNCHER) || isBun(launcher, env)) return undefined;
    const root = dirname(dirname(launcher));
    if (hasOtherManager(root) || hasOtherManager(dirname(entry))) return undefined;
    if (!KNOWN_LAUNCHERS.includes(hashOf(launcher))) return undefined;
    // The launcher hands a terminal's tokens on only where it can replace itself.
    const keepsTokens = process.platform !== 'win32' && 'execve' in process;
    return {
      file: nativeFile(launcher),
      env: {
        CODEX_MANAGED_PACKAGE_ROOT: root,
        CODEX_MANAGED_BY_NPM: '1',
        CODEX_MANAGED_BY_BUN: undefined,
        CODEX_MANAGED_BY_PNPM: undefined,
        CODEX_MANAGED_BY_VITE_PLUS: undefined,
        ...(!keepsTokens && { OSC7577_TOKEN: undefined, PROGRAM_RESUME_TOKEN: undefined }),
      },
    };
  } catch {
    // The launcher has its own words for a broken installation.
    return undefined;
  }
}
