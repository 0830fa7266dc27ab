import nodeModule from 'node:module';
import { join } from 'node:path';
import { version } from '../../package.json';
import { cacheDir } from '../files/paths';
import {
  COMPLETE_COMMAND,
  CONFINE_COMMAND,
  REAP_COMMAND,
  SCREEN_COMMAND,
  SWEEP_COMMAND,
  WORKER_COMMAND,
} from '../process/self';

/** Node 22 and later have it. Its default folder is the shared temporary one, where an agent could plant code. */
function useCompileCache(): void {
  if ('enableCompileCache' in nodeModule && typeof nodeModule.enableCompileCache === 'function') {
    nodeModule.enableCompileCache(join(cacheDir(), 'compiled'));
  }
}

// Each branch loads only what it needs. The exit code is set, never forced: process.exit() would cut a slow pipe off.
async function main(args: string[]): Promise<void> {
  const [first, ...rest] = args;
  // Node's warnings are about our code or its libraries, and a user can do nothing about them.
  process.removeAllListeners('warning');
  if (first === '--version') return void process.stdout.on('error', () => {}).write(`${version}\n`);
  if (first === SWEEP_COMMAND)
    return (await import('../process/reaper')).sweep(rest, (await import('../sandbox/clean-up')).cleanUpSandbox);
  if (first === CONFINE_COMMAND) return (await import('./commands/confine')).confine(rest);
  if (first === REAP_COMMAND) return (await import('../process/reaper')).reap(rest);
  if (first === SCREEN_COMMAND) return (await import('./commands/screen')).screen(rest);
  useCompileCache();
  if (first === WORKER_COMMAND) return (await import('./commands/worker')).work(rest[0] ?? '', Number(rest[1]));
  const { completeCommandLine, runCommandLine } = await import('./parse');
  if (first === COMPLETE_COMMAND) await completeCommandLine(rest);
  else process.exitCode = await runCommandLine(args);
}

void main(process.argv.slice(2));
