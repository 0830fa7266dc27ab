import type { SandboxNeeds } from '../core/agent';
import type { Scope } from '../process/scope';
import { requireHoldable } from '../sandbox/availability';
import type { Sandbox } from '../sandbox/sandbox';
import { openSandbox } from '../sandbox/sandbox';
import type { TransportRequest } from './transport';

/** Opens the sandbox for one call's agent. */
export async function confineAgent(
  request: TransportRequest,
  scope: Scope,
  planned: SandboxNeeds = {},
): Promise<Sandbox> {
  const { agent, cwd, access, footprints, hide = [], copy } = request;
  requireHoldable(agent.profile, footprints[agent.provider]);
  const place = { cwd, env: process.env };
  const known = (await footprints[agent.provider]?.sandboxNeeds(place)) ?? planned;
  const needs = {
    ...known,
    writable: [...(known.writable ?? []), ...(agent.writable ?? []), ...(copy?.runner ? [copy.runner.requests] : [])],
    hidden: [...(known.hidden ?? []), ...(copy?.sealed?.hidden ?? [])],
    variables: [...(known.variables ?? []), ...(known.optionalVariables ?? []), ...(agent.keyEnv ?? [])],
  };
  const projects = [...(copy ? [copy.origin] : []), ...(request.addDirs ?? [])];
  return openSandbox(
    { ...place, footprints, writes: access === 'workspace-write', hide, projects, needs, copy: copy?.top },
    scope,
  );
}
