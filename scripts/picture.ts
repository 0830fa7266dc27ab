// Writes the README's picture: a review and a fix by the real executables in tmux, with a scripted model.
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI_PATH, createPlainWorld, type ModelRequest, PROJECT_ROOT, type Step } from '../tests/support/plain-world';
import { structured } from '../tests/support/tools';
import { scriptedFix } from './scripted-fix';
import { terminalSvg } from './terminal-svg';

const COLUMNS = 88;
const COMMANDS = [
  'cli-agents review --base main --agents claude,codex,gemini',
  'cli-agents fix 1 -m codex --check "npm test" --apply',
];

const CHANGE = `export async function refund(db, orderId, amount) {
  const order = await db.query(\`SELECT * FROM orders WHERE id = \${orderId}\`);
  if (amount > order.total) throw new Error('Too much');
  db.insert('refunds', { orderId, amount });
  console.log('Refunded', order);
  return { left: order.total - amount * 1.0, at: new Date().toLocaleDateString() };
}
`;

const MENDED = {
  'src/refund.js': CHANGE.replace(/`SELECT.*`/, "'SELECT * FROM orders WHERE id = ?', [orderId]"),
  'test/refund.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { refund } from '../src/refund.js';

test('the id stays out of the SQL', async () => {
  const query = (sql) => (assert.doesNotMatch(sql, /OR 1/), { total: 9 });
  await refund({ query, insert() {} }, '7 OR 1', 5);
});
`,
};

const FAULTS = [
  { line: 2, severity: 'critical', title: 'SQL injection through orderId', by: ['claude', 'codex', 'gemini'] },
  { line: 3, severity: 'high', title: 'Earlier refunds are not counted', by: ['claude', 'codex'] },
  { line: 4, severity: 'high', title: 'The insert is not awaited', by: ['codex', 'gemini'] },
  { line: 5, severity: 'medium', title: 'The whole order is logged', by: ['claude'] },
  { line: 1, severity: 'medium', title: 'A negative amount is accepted', by: ['codex'] },
  { line: 6, severity: 'low', title: "The date depends on the server's locale", by: ['gemini'] },
];

function script(request: ModelRequest): Step {
  const step = scriptedFix(request, MENDED, 'node --test test/refund.test.js');
  if (step) return step;
  const findings = FAULTS.filter(({ by }) => by.includes(request.vendor)).map(({ line, severity, title }) => ({
    severity,
    title,
    explanation: `${title}.`,
    suggestion: null,
    file: 'src/refund.js',
    line,
    endLine: line,
    quote: CHANGE.split('\n')[line - 1],
    replacement: null,
  }));
  return structured(request, { summary: 'Adds refunds.', reviewed: true, findings });
}

const world = await createPlainWorld(script);
const tmux = async (...args: string[]): Promise<string> => {
  const { code, stdout, stderr } = await world.run('tmux', ['-u', '-S', join(world.root, 'tmux'), ...args]);
  if (code !== 0) throw new Error(`tmux ${args[0]}: ${stderr}`);
  return stdout;
};

try {
  symlinkSync(CLI_PATH, join(world.bin, 'cli-agents'));
  world.put(world.repo, { 'package.json': JSON.stringify({ type: 'module', scripts: { test: 'node --test' } }) });
  world.git('add', '.');
  world.git('commit', '-qm', 'Add a test script');
  world.git('checkout', '-qb', 'refunds');
  world.put(world.repo, { 'src/refund.js': CHANGE });
  world.git('add', '.');
  world.git('commit', '-qm', 'Add refunds');
  const typed = COMMANDS.map((command) => `printf '$ \\033[1m%s\\033[0m\\n' '${command}'; ${command}`);
  const session = `${typed.join('; echo; ')}; tmux wait-for -S ended; sleep 60`;
  await tmux('new-session', '-d', '-x', `${COLUMNS}`, '-y', '90', 'sh', '-c', session);
  await tmux('wait-for', 'ended');
  const screen = await tmux('capture-pane', '-e', '-p');
  await tmux('kill-server');
  if (!FAULTS.every(({ title }) => screen.includes(title))) throw new Error(`The review went wrong:\n${screen}`);
  if (!screen.includes('Reproduced')) throw new Error(`The fix went wrong:\n${screen}`);
  writeFileSync(join(PROJECT_ROOT, 'docs/review.svg'), terminalSvg(screen, COLUMNS));
} finally {
  world.close();
}
