import type { Command } from 'commander';
import { HOOK_OPTIONS } from '../hook/options';
import { addFlags, type Dispatch } from './flags';

const HOSTS = 'the agent that you work in: claude, codex or gemini';
const MOST_USED = ['model', 'agents', 'plans', 'withRequest', 'failOn', 'verify', 'exclude', 'effort', 'timeout'];

export function addHook(program: Command, dispatch: Dispatch): void {
  const hook = program.command('hook').description("have your agent's changes reviewed before it stops");
  const load = (): Promise<typeof import('./commands/hook')> => import('./commands/hook');
  addFlags(hook.command('install'), HOOK_OPTIONS, MOST_USED)
    .description("add the hook to an agent's settings")
    .argument('<host>', HOSTS)
    .argument('[focus...]', 'what to look at most')
    .action((host: string, words: string[], flags) => dispatch(async () => (await load()).install(host, words, flags)));
  hook
    .command('remove')
    .description("take the hook out of an agent's settings")
    .argument('<host>', HOSTS)
    .action((host: string) => dispatch(async () => (await load()).remove(host)));
  hook
    .command('run', { hidden: true })
    .description("answer a host's event on stdin")
    .argument('<host>', HOSTS)
    .argument('<options>', 'the review options, as JSON')
    .action((host: string, options: string) => dispatch(async () => (await load()).run(host, options)));
}
