import { spawn } from 'node:child_process';
import { removeTree } from './remove';
import { REAP_COMMAND, SWEEP_COMMAND, selfCommand } from './self';
import { endTree, GRACE_MS, type TreeRoot } from './tree';

// Its stdin closes when we die, however we die. Only then does it pay for starting Node.
const SCRIPT = `
marker=$1 scratch=$2; shift 2
while read -r first second; do [ "$first" = done ] && exit; pid=$first since=$second; done
"$@" ${SWEEP_COMMAND} "$marker" "$scratch" "$pid" "$since" || { [ -n "$pid" ] && kill -s KILL -- "-$pid"; }
`;

export interface Reaper {
  watch(root: TreeRoot): void;
  release(): void;
}

/** A small shell that cleans up after a call if we are killed before we can. */
export function startReaper(marker: string, scratchDir: string): Reaper {
  const [file, ...args]: [string, ...string[]] =
    process.platform === 'win32'
      ? [...selfCommand(), REAP_COMMAND, marker, scratchDir]
      : ['/bin/sh', '-c', SCRIPT, 'cli-agents-reaper', marker, scratchDir, ...selfCommand()];
  const shell = spawn(file, args, { cwd: '/', detached: true, windowsHide: true, stdio: ['pipe', 'ignore', 'ignore'] });
  shell.on('error', () => {});
  shell.stdin?.on('error', () => {});
  shell.unref();
  return {
    watch: (root) => shell.stdin?.write(`${root.pid} ${root.notBefore}\n`),
    release: () => shell.stdin?.end('done\n'),
  };
}

/** What the reaper runs. Without a pid, we died before or while starting the agent, and the marker alone finds it. */
export async function sweep(
  [marker, scratchDir, pid, notBefore]: string[],
  beforeRemoval?: (scratchDir: string) => unknown,
): Promise<void> {
  if (!marker?.startsWith('CLI_AGENTS_CALL_')) return;
  // On Windows only a root that was named to us can be found.
  if (pid || process.platform !== 'win32')
    await endTree({ marker, pid: Number(pid) || -1, notBefore: Number(notBefore) || 0 }, GRACE_MS);
  if (!scratchDir?.endsWith(marker.slice(marker.lastIndexOf('_') + 1))) return;
  beforeRemoval?.(scratchDir);
  removeTree(scratchDir, 10);
}

/** The script above for Windows, which has no shell to run it. */
export async function reap(names: string[]): Promise<void> {
  let told = '';
  try {
    for await (const chunk of process.stdin) told += chunk;
  } catch {
    // A pipe whose writer was killed can end in an error.
  }
  const last = told.trim().split('\n').at(-1) ?? '';
  if (last !== 'done') await sweep([...names, ...last.split(' ')]);
}
