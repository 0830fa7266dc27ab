import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { put, type World } from '../tests/support/plain-world';
import { report } from './report';

const FAULT = 'export const sum = (a, b) => a - b;';
const TEST = `import assert from 'node:assert';
import test from 'node:test';
import { sum } from '../file0.js';

test('sum adds', () => assert.strictEqual(sum(2, 1), 3));
`;
const source = (name: string): string =>
  Array.from({ length: 60 }, (_, line) => `export const ${name}${line} = (value) => value * ${line + 2};\n`).join('');

export async function fix(world: World): Promise<void> {
  const [sent, answer, test] = [join(world.root, 'sent'), join(world.root, 'answer'), join(world.root, 'test')];
  const seat = (line: string): object => ({
    command: ['sh', '-c', line],
    access: { 'read-only': [], 'workspace-write': [] },
  });
  const profiles = {
    reviewer: seat(`cat >>"${sent}"; cat "${answer}"`),
    fixer: seat(
      `cat >/dev/null; sed -i "s/a - b/a + b/" file0.js; mkdir test; cp "${test}" test/sum.test.js; echo "Mended.\nTest 1: node --test test/sum.test.js"`,
    ),
  };
  put(world.home, { '.config/cli-agents/config.yaml': JSON.stringify({ profiles }) });
  put(world.root, { test: TEST });
  put(world.repo, { 'package.json': '{"type":"module"}' });
  for (let file = 0; file < 40; file++)
    put(world.repo, { [`file${file}.js`]: source(`step${file}x`) + (file === 0 ? `${FAULT}\n` : '') });
  const bytesSent = async (findings: object[], ...args: string[]): Promise<number> => {
    rmSync(sent, { force: true });
    put(world.root, { answer: JSON.stringify({ summary: 'Scripted.', findings }) });
    const { code, stdout, stderr } = await world.cli(args);
    if (code !== 0) throw new Error(stderr);
    if (args[0] === 'fix' && !stdout.includes('Reproduced')) throw new Error(`No test reproduced it:\n${stdout}`);
    return statSync(sent).size;
  };
  const finding = {
    severity: 'high',
    title: 'Wrong sign',
    explanation: 'It subtracts.',
    file: 'file0.js',
    line: 61,
    quote: FAULT,
  };
  const first = await bytesSent([finding], 'review', '--uncommitted', '-m', 'reviewer');
  const second = await bytesSent([], 'fix', '-m', 'fixer', '--check', 'node --test');
  const measure = 'What a round of `fix` sends a reviewer, against a review of 40 files of 60 lines';
  report(measure, second / first, '×', 0.1, `${second} bytes against ${first}`);
}
