import { existsSync } from 'node:fs';
import { VENDORS } from '../agents';
import { hookWords } from '../agents/shared/stop-hook';
import { loadConfig } from '../config/load';
import { resolveAgent } from '../config/profiles';
import { errorMessage, usageError } from '../core/errors';
import { shellQuoted, shellWord } from '../core/text';
import { resolvePath } from '../files/paths';
import { selfCommand } from '../process/self';
import { findExecutable } from '../process/which';
import type { HookHost } from './hosts';
import type { HookOptions } from './options';
import { prepareReviewOf, timeLimitMs } from './review-patch';
import { type Edited, readInstalled, setHooks } from './settings-file';

/** The host waits this much longer than we do, so that we end our reviewers and tell the user ourselves. */
const MARGIN_MS = 60_000;
/** Codex allows no more at the end of a session. */
const END_MS = 3000;
const MAX_LIMIT_MS = 86_400_000;

type Warn = (message: string) => void;

async function otherVendor(host: HookHost, options: HookOptions, warn: Warn): Promise<string> {
  const config = await loadConfig(options.config, warn);
  const usual = config.defaults.model;
  if (usual && (await resolveAgent(usual, config, { warn })).provider !== host.name) return usual;
  const installed = VENDORS.find(({ name }) => name !== host.name && findExecutable(name));
  if (installed) return installed.name;
  throw usageError(
    `No vendor but ${host.name} is installed to review its work.`,
    'Install one, or name a profile with -m.',
  );
}

/** The hook will run in other folders, and should not change its reviewer unasked. */
async function settled(host: HookHost, given: HookOptions, warn: Warn): Promise<HookOptions> {
  const options = { ...given };
  if (options.config) options.config = resolvePath(options.config);
  if (
    options.systemprompt &&
    /\.(md|txt)$/i.test(options.systemprompt) &&
    existsSync(resolvePath(options.systemprompt))
  )
    options.systemprompt = resolvePath(options.systemprompt);
  if (options.agents === undefined) options.model ??= await otherVendor(host, options, warn);
  return options;
}

/** An upgrade may remove this Node, and the packages that were installed with it, so others stand behind it. */
function launcher(): string {
  const [node, script] = selfCommand();
  const start = (program: string): string => `exec ${[program, script ?? []].flat().map(shellWord).join(' ')} "$@"`;
  // A host that was started from the desktop may not have the user's PATH.
  const nodes = new Set([node, (script && findExecutable('node')) || node]);
  const steps = [
    `test -f ${shellWord(script ?? node)} || exec cli-agents "$@"`,
    ...[...nodes].map((each) => `test -x ${shellWord(each)} && ${start(each)}`),
    ...(script ? [start('node')] : []),
  ];
  return `/bin/sh -c ${shellQuoted(steps.join('; '))} cli-agents`;
}

function commandFor(host: HookHost, options: HookOptions): string {
  // Gemini CLI fills in variables anywhere in its settings, even between quotes.
  const json = JSON.stringify(options, Object.keys(options).sort()).replaceAll('$', '\\u0024');
  // A host takes exit code 2, our usage error, as an order to block.
  return `${launcher()}${hookWords(host.name)}${shellQuoted(json)} || exit 1`;
}

export async function installHook(
  host: HookHost,
  given: HookOptions,
  warn: Warn,
): Promise<Edited & { seats: string[]; nextStep?: string }> {
  if (process.platform === 'win32')
    throw usageError('The hook needs a POSIX shell, which the hosts do not use on Windows.', 'Use it in WSL.');
  const limitMs = timeLimitMs(given);
  if (limitMs > MAX_LIMIT_MS)
    throw usageError('--timeout is over a day, and the host would wait.', 'Give a shorter one.');
  const options = await settled(host, given, warn);
  const { seats } = await prepareReviewOf(null, options);
  if (seats.every(({ agent }) => agent.provider === host.name))
    warn(`${host.name} will review its own work. Another vendor is likelier to see what it missed.`);
  const command = commandFor(host, options);
  const within = (ms: number): { hook: { type: string; command: string; timeout: number } } => ({
    hook: { type: 'command', command, timeout: Math.ceil(ms / host.timeoutUnitMs) },
  });
  const { request, stop, end } = host.events;
  const { tool } = host.plans;
  const reviewsAtStop = options.plans && !tool ? 2 : 1;
  const edited = await setHooks(host, {
    [request]: within(MARGIN_MS),
    [stop]: within(reviewsAtStop * limitMs + MARGIN_MS),
    [end]: within(END_MS),
    ...(options.plans && tool && { [tool.event]: { ...within(limitMs + MARGIN_MS), matcher: tool.name } }),
  });
  const { settings = {}, hooks = [] } = readInstalled(host) ?? {};
  const nextStep = await host.obstacle(settings, hooks, process.env).catch(errorMessage);
  return { ...edited, seats: seats.map(({ name }) => name), nextStep };
}
