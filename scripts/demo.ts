// A panel and a debate through the real claude, codex and gemini, with a scripted model in place of an account.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { CLI_PATH, createPlainWorld, type ModelRequest, type Step } from '../tests/support/plain-world';
import { readSource } from '../tests/support/tools';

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

function script(request: ModelRequest): Step {
  const { vendor, user, toolResults } = request;
  const pace = { chunks: 12, chunkMs: 60 };
  if (user.includes('Write the synthesis')) return { text: SYNTHESIS, ...pace };
  if (user.includes('Now take your turn')) return { text: REPLIES[vendor], ...pace };
  return toolResults.length === 0 ? { tool: readSource(request), delayMs: 300 } : { text: OPENINGS[vendor], ...pace };
}

const world = await createPlainWorld(script);
const { TERM, NO_COLOR, FORCE_COLOR } = process.env;
// Ctrl-C reaches cli-agents too, and the throwaway user is removed once it has stopped.
process.on('SIGINT', () => {});

async function show(command: string, ...options: string[]): Promise<boolean> {
  console.log(`\n$ cli-agents ${[command, ...options].join(' ')} "${TOPIC}"\n`);
  const env = { ...world.env, TERM, NO_COLOR, FORCE_COLOR };
  const child = spawn(process.execPath, [CLI_PATH, command, ...options, TOPIC], {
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
  process.exitCode = (await show('panel')) && (await show('debate', '--stream')) ? 0 : 1;
} finally {
  world.close();
}
