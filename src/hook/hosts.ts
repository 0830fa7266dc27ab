import { VENDORS } from '../agents';
import type { StopHook } from '../agents/shared/stop-hook';
import { usageError } from '../core/errors';
import { normalName } from '../core/text';

export type HookHost = StopHook & { name: string };

const hosts = VENDORS.filter(({ vendor }) => vendor.loadStopHook);

/** Every event for which we may have an entry. */
export const eventsOf = ({ events, plans }: HookHost): string[] => [
  ...Object.values(events),
  ...(plans.tool ? [plans.tool.event] : []),
];

export const allHosts = (): Promise<HookHost[]> => Promise.all(hosts.map(({ name }) => findHost(name)));

export async function findHost(given: string): Promise<HookHost> {
  const name = normalName(given);
  const hook = await hosts.find((host) => host.name === name)?.vendor.loadStopHook?.();
  if (hook) return { ...hook, name };
  throw usageError(`There is no hook for "${given}".`, `Name one of ${hosts.map((host) => host.name).join(', ')}.`);
}
