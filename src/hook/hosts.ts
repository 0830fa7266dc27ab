import { VENDORS } from '../agents';
import type { StopHook } from '../agents/shared/stop-hook';
import { usageError } from '../core/errors';
import { normalName } from '../core/text';

export type HookHost = StopHook & { name: string };

export async function findHost(given: string): Promise<HookHost> {
  const hosts = VENDORS.filter(({ vendor }) => vendor.loadStopHook);
  const name = normalName(given);
  const hook = await hosts.find((host) => host.name === name)?.vendor.loadStopHook?.();
  if (hook) return { ...hook, name };
  throw usageError(`There is no hook for "${given}".`, `Name one of ${hosts.map((host) => host.name).join(', ')}.`);
}
