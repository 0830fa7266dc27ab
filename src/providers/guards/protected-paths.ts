import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { PlanRequest } from '../provider';
import { homeOf } from './files';

/** What is written here runs later, with the user's full rights. */
export const PROTECTED_NAMES = [
  '.git',
  '.githooks',
  '.husky',
  '.gitconfig',
  '.agents',
  '.claude',
  '.claude.json',
  '.mcp.json',
  '.codex',
  '.gemini',
];

/** A sandbox keeps a missing path from being made by putting a placeholder there, so only these get one. */
const ALSO_WHEN_MISSING = ['.claude', '.mcp.json', '.codex', '.gemini'];

const MOVED_CONFIGURATION = ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'CLI_AGENTS_CONFIG'];

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '' && way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** The real paths in the working directory that `workspace-write` must leave alone. */
export function protectedPaths({ cwd, env }: PlanRequest, gitConfig: Map<string, string>): string[] {
  const ownConfiguration = join(env.XDG_CONFIG_HOME || join(homeOf(env), '.config'), 'cli-agents');
  const named = [...MOVED_CONFIGURATION.map((name) => env[name]), ownConfiguration, gitConfig.get('core.hookspath')];
  const paths = [...PROTECTED_NAMES, ...named].flatMap((name) => {
    if (!name) return [];
    const path = resolve(cwd, name);
    if (existsSync(path)) return realpathSync(path);
    return ALSO_WHEN_MISSING.includes(name) ? path : [];
  });
  return [...new Set(paths)].filter((path) => isInside(cwd, path));
}
