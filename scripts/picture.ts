// Writes the README's picture: a review by the real executables in tmux, with a scripted model.
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI_PATH, createPlainWorld, type ModelRequest, PROJECT_ROOT, type Step } from '../tests/support/plain-world';
import { terminalSvg } from './terminal-svg';

const COLUMNS = 88;
const COMMAND = 'cli-agents review --base main --agents claude,codex,gemini';

const CHANGE = `export async function refund(db, orderId, amount) {
  const order = await db.query(\`SELECT * FROM orders WHERE id = \${orderId}\`);
  if (amount > order.total) throw new Error('Too much');
  db.insert('refunds', { orderId, amount });
  console.log('Refunded', order);
  return { left: order.total - amount * 1.0, at: new Date().toLocaleDateString() };
}
`;

const FAULTS = [
  { line: 2, severity: 'critical', title: 'SQL injection through orderId', by: ['claude', 'codex', 'gemini'] },
  { line: 3, severity: 'high', title: 'Earlier refunds are not counted', by: ['claude', 'codex'] },
  { line: 4, severity: 'high', title: 'The insert is not awaited', by: ['codex', 'gemini'] },
  { line: 5, severity: 'medium', title: 'The whole order is logged', by: ['claude'] },
  { line: 1, severity: 'medium', title: 'A negative amount is accepted', by: ['codex'] },
  { line: 6, severity: 'low', title: "The date depends on the server's locale", by: ['gemini'] },
];

function script({ vendor, tools, toolResults }: ModelRequest): Step {
  const findings = FAULTS.filter(({ by }) => by.includes(vendor)).map(({ line, severity, title }) => ({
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
  const answer = { summary: 'Adds refunds.', reviewed: true, findings };
  return tools.includes('StructuredOutput') && toolResults.length === 0
    ? { tool: { name: 'StructuredOutput', input: answer } }
    : { text: JSON.stringify(answer) };
}

const world = await createPlainWorld(script);
const tmux = async (...args: string[]): Promise<string> => {
  const { code, stdout, stderr } = await world.run('tmux', ['-u', '-S', join(world.root, 'tmux'), ...args]);
  if (code !== 0) throw new Error(`tmux ${args[0]}: ${stderr}`);
  return stdout;
};

try {
  symlinkSync(CLI_PATH, join(world.bin, 'cli-agents'));
  world.git('checkout', '-qb', 'refunds');
  world.put(world.repo, { 'src/refund.js': CHANGE });
  world.git('add', '.');
  world.git('commit', '-qm', 'Add refunds');
  const session = `printf '$ \\033[1m%s\\033[0m\\n' '${COMMAND}'; ${COMMAND}; tmux wait-for -S ended; sleep 60`;
  await tmux('new-session', '-d', '-x', `${COLUMNS}`, '-y', '60', 'sh', '-c', session);
  await tmux('wait-for', 'ended');
  const screen = await tmux('capture-pane', '-e', '-p');
  await tmux('kill-server');
  if (!FAULTS.every(({ title }) => screen.includes(title))) throw new Error(`The review went wrong:\n${screen}`);
  writeFileSync(join(PROJECT_ROOT, 'docs/review.svg'), terminalSvg(screen, COLUMNS));
} finally {
  world.close();
}
