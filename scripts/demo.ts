// A panel, a debate, an attempt, a review with its fix, and an eval through the real claude, codex and gemini, with a scripted model in place of an account.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { requireSandbox } from '../src/sandbox/availability';
import { bugIn, pastBugAnswer, plantHistory } from '../tests/support/past-bugs';
import { CLI_PATH, createPlainWorld, type ModelRequest, type Step } from '../tests/support/plain-world';
import { fixBug, plantBug, TASK } from '../tests/support/planted-bug';
import { readSource, structured } from '../tests/support/tools';
import { scriptedFix } from './scripted-fix';

const TOPIC = 'Should sum() in src/sum.js check its arguments?';

const OPENINGS = {
  claude: "Yes. `sum('1', 2)` returns `'12'` without complaint, so a wrong call shows up far from its cause.",
  codex: 'No. It is one line with no callers in this repository. Check values where they enter the program.',
  gemini: 'Not at run time. A type annotation catches the same mistake earlier, and costs nothing when it runs.',
};

const REPLIES = {
  claude: 'Types do not cover parsed input, but I agree that the check belongs where input enters.\nCONCLUDED',
  codex: 'An annotation is cheap, and I would take it. I still oppose a check on every call.\nCONCLUDED',
  gemini: 'CONCLUDED',
};

const SYNTHESIS = `## Consensus
A string passed to \`sum\` is joined, not added. Nobody showed a caller that passes one.

## Divergence
One seat wants a check inside \`sum\`; the others would use types, or check at the boundary.

## Recommendation
The deciding check: does any caller pass unparsed input? If so, parse it there. If not, add types. (This text is scripted.)`;

const FAULT = 'export const largest = (values) => values.sort().at(-1);';

const FINDING = {
  severity: 'high',
  title: 'The numbers are sorted as text',
  explanation: 'largest([9, 10]) is 9. (Scripted.)',
  suggestion: null,
  file: 'src/largest.js',
  line: 1,
  endLine: 1,
  quote: FAULT,
  replacement: null,
};

const MENDED = {
  'src/largest.js': 'export const largest = (values) => Math.max(...values);\n',
  'test/largest.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { largest } from '../src/largest.js';
test('of 9 and 10', () => assert.strictEqual(largest([9, 10]), 10));
`,
};

function script(request: ModelRequest): Step {
  const { vendor, user, toolResults } = request;
  const pace = { chunks: 12, chunkMs: 60 };
  if (bugIn(user)) return structured(request, pastBugAnswer(user, vendor));
  const step = scriptedFix(request, MENDED, 'node --test test/largest.test.js');
  if (step) return step;
  if (user.includes(FAULT))
    return structured(request, { summary: 'Adds largest().', reviewed: true, findings: [FINDING] });
  if (user.includes(TASK)) return fixBug(request);
  if (user.includes('Write the synthesis')) return { text: SYNTHESIS, ...pace };
  if (user.includes('Now take your turn')) return { text: REPLIES[vendor], ...pace };
  return toolResults.length === 0 ? { tool: readSource(request), delayMs: 300 } : { text: OPENINGS[vendor], ...pace };
}

function hasSandbox(): boolean {
  try {
    return Boolean(requireSandbox());
  } catch {
    return false;
  }
}

const world = await createPlainWorld(script);
const { TERM, NO_COLOR, FORCE_COLOR } = process.env;
// Ctrl-C reaches cli-agents too, and the throwaway user is removed once it has stopped.
process.on('SIGINT', () => {});

async function show(...args: string[]): Promise<boolean> {
  console.log(`\n$ cli-agents ${args.map((word) => (word.includes(' ') ? `"${word}"` : word)).join(' ')}\n`);
  const env = { ...world.env, TERM, NO_COLOR, FORCE_COLOR };
  const child = spawn(process.execPath, [CLI_PATH, ...args], {
    cwd: world.repo,
    env,
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  const [code] = await once(child, 'exit');
  return code === 0;
}

console.log("The claude, codex and gemini executables in this demo are real. The model's words are scripted:");
console.log('they come from a server on this machine, and no account or credential is used.');
try {
  plantHistory(world);
  plantBug(world);
  world.put(world.repo, { [FINDING.file]: `${FAULT}\n` });
  // The code under test is the demo's own, so it may run without the sandbox on a machine that has none.
  const check = ['--check', 'npm test', ...(hasSandbox() ? [] : ['--unsandboxed-check'])];
  for (const args of [
    ['panel', TOPIC],
    ['debate', '--stream', TOPIC],
    ['attempt', TASK, ...check],
    ['runs', 'diff', 'last'],
    ['runs', 'apply', 'last'],
    ['review', '--uncommitted', '--path', FINDING.file, '-m', 'claude'],
    ['fix', '-m', 'codex', ...check, '--apply'],
    ['eval', '--list'],
    ['eval', '--agents', 'claude,codex,gemini'],
  ]) {
    if (await show(...args)) continue;
    process.exitCode = 1;
    break;
  }
  console.log('\nThose scores come from scripted answers, and say nothing about any real model.');
} finally {
  world.close();
}
