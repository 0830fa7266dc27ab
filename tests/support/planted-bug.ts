// A repository with a bug and a real test command, and three scripted fixes of which only Codex's is right.
import { join } from 'node:path';
import { codexShell } from '../../src/agents/codex/checks';
import type { ModelRequest, Step, World } from './plain-world';
import { structured } from './tools';

const source = (body: string): string => `export const mean = (values) => ${body};\n`;
const TOTAL = 'values.reduce((total, value) => total + value, 0)';

export const FIXES: Record<string, string> = {
  claude: source(`${TOTAL} / (values.length || 1) || NaN`),
  codex: source(`(values.length === 0 ? 0 : ${TOTAL} / values.length)`),
  gemini: source(`${TOTAL} / (values.length + 1)`),
};

export const TASK = 'mean([]) must be 0, not NaN';

export function plantBug(world: World): void {
  world.put(world.repo, {
    'package.json': JSON.stringify({ type: 'module', scripts: { test: 'node --test' } }),
    'src/mean.js': source(`${TOTAL} / values.length`),
    'test/mean.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { mean } from '../src/mean.js';
test('of two values', () => assert.strictEqual(mean([1, 3]), 2));
test('of none', () => assert.strictEqual(mean([]), 0));
`,
  });
  world.git('add', '.');
  world.git('commit', '-qm', 'add mean');
}

export function fixBug(request: ModelRequest): Step {
  const { vendor, user, toolResults } = request;
  const [, winner] = /You may choose only among: ([^,.]+)/.exec(user) ?? [];
  if (winner) {
    const ruling = { reason: 'It alone handles the empty list and keeps the other case. (Scripted.)', winner };
    return structured(request, ruling);
  }
  const file_path = join('src', 'mean.js');
  const content = FIXES[vendor];
  const steps = {
    claude: [
      { name: 'Read', input: { file_path } },
      { name: 'Write', input: { file_path, content } },
    ],
    codex: [codexShell(request, `cat > ${file_path} <<'END'\n${content}END`)],
    gemini: [{ name: 'write_file', input: { file_path, content } }],
  };
  const tool = steps[vendor][toolResults.length];
  return tool ? { tool } : { text: 'I changed src/mean.js.' };
}
