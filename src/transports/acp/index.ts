import type { Agent } from '../../core/agent';
import { errorMessage, Refusal, usageError } from '../../core/errors';
import type { Access } from '../../core/result';
import { requireSandbox } from '../../sandbox/availability';
import { processTransport } from '../process';
import type { Plan, PlanRequest, Program } from '../process/program';
import type { Transport } from '../transport';

/** How to start one agent that speaks the Agent Client Protocol. */
export interface AcpProgram {
  argv(agent: Agent): string[];
  installHint: string;
  plan(request: PlanRequest): Promise<Partial<Pick<Plan, 'env' | 'files' | 'needs'>>>;
}

/** An agent may write without asking, so refusing its requests guards nothing. */
function requireGuard({ profile }: Agent, access: Access): void {
  try {
    if (access !== 'inherit') requireSandbox();
  } catch (error) {
    throw usageError(
      `Only our sandbox can hold ${profile} to ${access} access. ${errorMessage(error)}`,
      '`cli-agents doctor` says how to get it. With --access inherit, its own settings decide, and it may write.',
    );
  }
}

const toProgram = ({ argv, installHint, plan }: AcpProgram, onlyGreets: boolean): Program => ({
  executable: (agent) => argv(agent)[0] ?? agent.profile,
  installHint,
  plan: async (request) => ({
    args: argv(request.agent).slice(1),
    env: {},
    stdin: '',
    files: {},
    warnings: [],
    ...(await plan(request)),
    dialogue: (await import('./dialogue')).acpDialogue(request, onlyGreets),
  }),
});

export function acpTransport(program: AcpProgram): Transport {
  const transport = processTransport(toProgram(program, false));
  return {
    ...transport,
    preflight(agent, access) {
      transport.preflight(agent, access, false);
      requireGuard(agent, access);
    },
    async examine(request) {
      const { ending } = await processTransport(toProgram(program, true)).send(request, () => {});
      if (ending.ok) return [];
      throw new Refusal(
        ending.code,
        ending.message,
        ending.hint ?? 'Run it by hand, and check that these arguments start its ACP mode.',
      );
    },
  };
}
