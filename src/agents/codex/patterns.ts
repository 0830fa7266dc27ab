// Codex takes a path with a bracket, `*` or `?` for a pattern. It has no escape, opens nothing by a pattern, and in
// some versions denies nothing by one.
import { relative } from 'node:path';
import { usageError } from '../../core/errors';
import { foldersUp, isAtOrInside } from '../../files/folders';
import type { PlanRequest } from '../../transports/process/program';
import type { TomlValue } from './config';

const isPattern = (path: string): boolean => /[*?[\]]/.test(path);

/** The same rules, in names that Codex takes literally. Where that cannot be exact, they allow less. */
export function withoutPatterns(
  rules: Record<string, string>,
  { cwd, sessionId }: Pick<PlanRequest, 'cwd' | 'sessionId'>,
): { entries: Record<string, TomlValue>; warnings: string[] } {
  const absolute: Record<string, string> = {};
  const fromCwd: Record<string, string> = isPattern(cwd) ? { '.': 'read' } : {};
  const warnings: string[] = [];
  const opened = Object.keys(rules).filter((path) => rules[path] !== 'deny' && !isPattern(path));
  const refuse = (path: string): never => {
    throw usageError(
      `codex cannot be guarded at ${path}: it takes [, ], * and ? for a pattern.`,
      'Rename that folder.',
    );
  };
  for (const [path, access] of Object.entries(rules)) {
    const isRelative = isPattern(cwd) && isAtOrInside(cwd, path);
    const nameOf = (each: string): string => (isRelative ? relative(cwd, each) || '.' : each);
    const table = isRelative ? fromCwd : absolute;
    const named = foldersUp(path).find((each) => !isPattern(nameOf(each))) ?? path;
    // A resumed session remembers further roots, which would be writable too.
    if (isRelative && access === 'write' && sessionId) refuse(path);
    if (named === path) table[nameOf(path)] = table[nameOf(path)] === 'deny' ? 'deny' : access;
    else if (access === 'deny' || (rules[cwd] === 'write' && isAtOrInside(cwd, path))) {
      if (!isRelative && !opened.some((folder) => isAtOrInside(folder, path))) continue;
      if (isAtOrInside(named, cwd)) refuse(path);
      table[nameOf(named)] = table[nameOf(named)] === 'deny' ? 'deny' : access;
      warnings.push(
        `codex cannot ${access === 'deny' ? 'read' : 'write'} ${named}, since it cannot be told of ${path} alone.`,
      );
    } else warnings.push(`codex cannot read ${path}, since it takes that name for a pattern.`);
  }
  return { entries: { ...absolute, ...(isPattern(cwd) && { ':workspace_roots': fromCwd }) }, warnings };
}
