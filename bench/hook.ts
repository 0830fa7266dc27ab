import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { World } from '../tests/support/plain-world';
import { CLI_PATH } from './installed';
import { compare, type Sample } from './measure';
import { report } from './report';
import { node } from './subjects';

const FILES = 20_000;

export async function hook(world: World): Promise<void> {
  const files = Array.from({ length: FILES }, (_, index) => [`data/${index % 200}/${index}.txt`, `file ${index}\n`]);
  world.put(world.repo, Object.fromEntries(files));
  // The shell's `time` counts git's processes too.
  const send = async (name: string): Promise<Sample> => {
    const input = JSON.stringify({ session_id: 's', cwd: world.repo, hook_event_name: name, prompt: 'Go' });
    const args = ['-c', 'TIMEFORMAT="%R %U %S"; time "$@"', 'bash', node, CLI_PATH, 'hook', 'run', 'claude', '{}'];
    const { stdout, stderr } = await world.run('bash', args, { input });
    if (stdout.trim() !== '{}') throw new Error(`The hook answered ${stdout}${stderr}`);
    const [ms = 0, user = 0, system = 0] = stderr.split(' ').map((seconds) => Number(seconds) * 1000);
    return { ms, cpuMs: user + system, peakMiB: 0 };
  };
  const first = await send('UserPromptSubmit');
  const { later } = await compare(5, { later: () => send('Stop').then(() => send('UserPromptSubmit')) });
  const detail = `the first takes ${first.cpuMs.toFixed(0)} ms`;
  report("The hook's second prompt with 20,000 untracked files: CPU, with git's", later.cpuMs, ' ms', 500, detail);
  await send('SessionEnd');
  const left = readdirSync(join(world.home, '.local/state/cli-agents/hook'));
  report('What the hook keeps when that session has ended', left.length, ' files', 0, '');
}
