// Sorts the test files into vitest projects by what they use, so that no list has to be kept.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const ROOT = join(import.meta.dirname, '../..');
const HELPER = /(?<=from ')\.[^']*/g;
/** It uses fake or real agents, starts the built command, or makes a world that has the vendors on PATH. */
const NEEDS_MORE =
  /support\/(fake|attempts|mcp|acp-agents)'|\.cli\(|startCli|CLI_PATH|createWorld\((?![^;]*vendors: false)/;

/** A test file's text, with that of the helpers that it imports from outside tests/support. */
function withHelpers(path: string): string {
  const text = readFileSync(path, 'utf8');
  const helpers = (text.match(HELPER) ?? []).filter((name) => !/\/(src|scripts|support)\/|\.\w+$/.test(name));
  return [text, ...helpers.map((name) => withHelpers(join(dirname(path), `${name}.ts`)))].join('\n');
}

function groupOf(file: string): 'contract' | 'integration' | 'slow' | 'unit' {
  if (file.startsWith('tests/slow/')) return 'slow';
  if (file.startsWith('tests/contract/')) return 'contract';
  const text = withHelpers(join(ROOT, file));
  // Generated sequences on real repositories take long, and so does running git under each of its settings.
  const isSlow = /(laws?|\/git-[\w-]+)\.test\.ts$/.test(file) || text.includes('asyncProperty');
  return isSlow || NEEDS_MORE.test(text) ? 'integration' : 'unit';
}

const testsIn = (folder: string): string[] =>
  readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : testsIn(path);
    return path.endsWith('.test.ts') ? [path] : [];
  });

/** It changes its own process. The others share their workers, which saves loading the source for each. */
const needsIsolation = (file: string): boolean => /\bvi\.(mock|spyOn|stub)/.test(withHelpers(join(ROOT, file)));

/** vitest starts projects in the order of their names. So the slowest go first, and no core is left waiting at the end. */
export function testGroups(): { name: string; isolate: boolean; include: string[] }[] {
  const groups = new Map();
  for (const file of testsIn('tests')) {
    const isolate = needsIsolation(file);
    const name = groupOf(file) + (isolate ? '-isolated' : '');
    if (!groups.has(name)) groups.set(name, { name, isolate, include: [] });
    groups.get(name).include.push(file);
  }
  return [...groups.values()];
}
