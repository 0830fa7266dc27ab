// The ways in to one job. Each gives the result object, and falls back to the command for options that it lacks.
import { join } from 'node:path';
import { flagName } from '../../../src/core/options';
import { closeAtEnd } from '../../support/lifetimes';
import { connect } from '../../support/mcp';
import { PROJECT_ROOT } from '../../support/world';

export const WAYS = ['command', 'command', 'command', 'mcp', 'library', 'detach'] as const;
export type Way = (typeof WAYS)[number];

const LIBRARY = `const [, path, kind, options] = process.argv;
require(path)[kind](JSON.parse(options)).then((result) => console.log(JSON.stringify(result)));`;

const argumentsOf = ({ findings = [], ...options }) => [
  ...findings,
  ...Object.entries(options).flatMap(([name, value]) => (value === true ? flagName(name) : [flagName(name), value])),
];

export function waysIn(world, here: () => string) {
  let server: Awaited<ReturnType<typeof connect>> | undefined;
  closeAtEnd(() => server?.client.close());
  async function tools() {
    server ??= await connect(world, ['--allow-write']);
    return server;
  }
  const tool = async (name, args) => (await tools()).call(name, { ...args, cwd: here() });

  /** Undefined if it is refused in words alone. */
  async function command(...args: string[]) {
    const { code, stdout, stderr } = await world.cli([...args, '--json'], { cwd: here() });
    if (!stdout && code !== 2) throw new Error(`${args.join(' ')} exited with ${code}: ${stderr}`);
    return stdout ? JSON.parse(stdout) : undefined;
  }

  async function job(way: Way, kind: 'review' | 'fix', options) {
    if (way === 'mcp') {
      const { properties } = (await tools()).tools.find(({ name }) => name === kind).inputSchema;
      if (Object.keys(options).every((name) => name in properties)) return tool(kind, options);
    }
    if (way === 'library') {
      const args = ['-e', LIBRARY, join(PROJECT_ROOT, 'dist/index.cjs'), kind, JSON.stringify(options)];
      return JSON.parse((await world.run('node', args, { cwd: here() })).stdout);
    }
    if (way !== 'detach' || options.noSave) return command(kind, ...argumentsOf(options));
    const started = await command(kind, ...argumentsOf(options), '--detach');
    return started.id ? command('runs', 'wait', started.id) : started;
  }

  /** The findings, or undefined if it is refused. */
  async function show(way: Way, ...findings: string[]) {
    const shown =
      way === 'mcp' ? (await tool('findings', { findings })).findings : await command('findings', 'show', ...findings);
    return Array.isArray(shown) ? shown : undefined;
  }

  /** The title of what was dismissed, or undefined if it is refused. */
  async function dismiss(way: Way, number: string) {
    if (way === 'mcp') return (await tool('dismiss', { findings: [number], reason: 'Scripted.' })).dismissed?.[0].title;
    return (await command('findings', 'dismiss', number))?.[0]?.accounts?.[0].title;
  }

  const restore = async (word: string) => (await command('findings', 'restore', word))?.[0]?.accounts?.[0].title;

  async function hook(event: string, session: string) {
    const input = JSON.stringify({ session_id: session, cwd: here(), hook_event_name: event, prompt: 'Go.' });
    const { stdout } = await world.cli(['hook', 'run', 'claude', '{"model":"reviewer"}'], { input, cwd: here() });
    return JSON.parse(stdout || '{}');
  }

  return { command, job, show, dismiss, restore, hook };
}
