// Whether each installed hook would run. No model is called.
import { hookWords } from '../agents/shared/stop-hook';
import { toFailure, usageError } from '../core/errors';
import { isObject, parseJson } from '../core/json';
import { oneLine } from '../core/text';
import { createProbe } from '../process/probe';
import { allHosts, type HookHost } from './hosts';
import type { HookOptions } from './options';
import { prepareReviewOf } from './review-patch';
import { type Installed, readInstalled } from './settings-file';

export interface HookReport {
  host: string;
  path: string;
  runs: boolean;
  /** Why it would not, and what to do. Otherwise, what the host may still ask for. */
  detail: string | null;
}

async function checkCommand(command: string, host: HookHost, signal: AbortSignal): Promise<HookOptions> {
  const again = `Run \`cli-agents hook install ${host.name}\` again.`;
  const at = command.indexOf(hookWords(host.name));
  const { exitCode, stderr } = await createProbe(
    { file: '/bin/sh' },
    signal,
  )(['-c', `${command.slice(0, at)} --version`]);
  if (exitCode !== 0) throw usageError(`Its command does not start (${oneLine(stderr, 200)}).`, again);
  const options = parseJson(/'(.*)'/s.exec(command.slice(at))?.[1]?.replaceAll("'\\''", "'") ?? '');
  if (!isObject(options)) throw usageError('Its options are damaged.', again);
  await prepareReviewOf(null, { ...options, signal });
  return options;
}

async function findObstacle(
  host: HookHost,
  { settings, hooks }: Installed,
  signal: AbortSignal,
): Promise<string | null> {
  const { request, stop } = host.events;
  const events = [request, stop];
  for (const command of new Set(hooks.map((hook) => hook.command))) {
    const { plans } = await checkCommand(command, host, signal);
    if (plans && host.plans.tool) events.push(host.plans.tool.event);
  }
  const missing = events.find((event) => !hooks.some((hook) => hook.event === event));
  if (missing) return `It has no entry for ${missing}. Run \`cli-agents hook install ${host.name}\` again.`;
  const needed = hooks.filter(({ event }) => events.includes(event));
  return (await host.obstacle(settings, needed, process.env)) ?? null;
}

async function examine(host: HookHost, signal: AbortSignal): Promise<HookReport[]> {
  const report = { host: host.name, path: host.settingsFile(process.env) };
  try {
    const installed = readInstalled(host);
    if (!installed) return [];
    const obstacle = await findObstacle(host, installed, signal);
    return [{ ...report, runs: !obstacle, detail: obstacle ?? host.condition ?? null }];
  } catch (error) {
    const { message, hint } = toFailure(error);
    return [{ ...report, runs: false, detail: `${message} ${hint}` }];
  }
}

export const examineHooks = async (signal: AbortSignal): Promise<HookReport[]> =>
  (await Promise.all((await allHosts()).map((host) => examine(host, signal)))).flat();
