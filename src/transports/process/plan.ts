import type { Agent } from '../../core/agent';
import { Refusal } from '../../core/errors';
import { maskMessage, maskVariable } from '../../core/redactor';
import { normalEnv } from '../../process/environment';
import { offPathHint } from '../../process/off-path';
import { createProbe, type Executable } from '../../process/probe';
import { Scope } from '../../process/scope';
import { findExecutable } from '../../process/which';
import type { CallDescription, TransportRequest } from '../transport';
import type { PlanRequest, Program } from './program';
import { withoutOthersKeys } from './withheld';

export function requireExecutable(program: Program, agent: Agent): string {
  const name = program.executable(agent);
  const path = findExecutable(name);
  if (path) return path;
  const neededBy = agent.profile === name ? '' : `, and the profile ${agent.profile} needs it`;
  throw new Refusal('not_installed', `${name} is not on PATH${neededBy}.`, offPathHint(name) ?? program.installHint);
}

export function toPlanRequest(
  request: TransportRequest,
  scratchDir: string,
  target: Executable | undefined,
): PlanRequest {
  return {
    ...request,
    env: normalEnv(),
    scratchDir,
    probe:
      target && createProbe(target, request.signal, Math.min(request.agent.timeoutMs, request.agent.idleTimeoutMs)),
  };
}

export async function describePlan(program: Program, request: TransportRequest): Promise<CallDescription> {
  const executable = findExecutable(program.executable(request.agent));
  const plan = await program.plan(
    toPlanRequest(request, new Scope().scratchDir, executable ? { file: executable } : undefined),
  );
  const changes = Object.entries({ ...(await withoutOthersKeys(request)), ...plan.env, ...request.nestingEnv }).filter(
    ([variable, value]) => value !== undefined || process.env[variable] !== undefined,
  );
  return {
    executable: executable ?? null,
    args: plan.args.map((arg) => maskMessage(arg, { ...process.env, ...plan.env })),
    env: Object.fromEntries(
      changes.map(([variable, value]) => [variable, value === undefined ? null : maskVariable(variable, value)]),
    ),
    files: Object.keys(plan.files),
    warnings: plan.warnings,
  };
}
