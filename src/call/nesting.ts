import { usageError } from '../core/errors';
import { ACCESS_MODES, type Access } from '../core/result';

const MAX_DEPTH = 2;

function nestingDepth(env: NodeJS.ProcessEnv): number {
  const depth = env.CLI_AGENTS_DEPTH?.trim() || '0';
  if (/^\d+$/.test(depth)) return Number(depth);
  throw usageError(
    `CLI_AGENTS_DEPTH is "${depth}", which is no depth.`,
    'Unset it: cli-agents sets it for its agents.',
  );
}

export const isNested = (env: NodeJS.ProcessEnv): boolean => nestingDepth(env) > 0;

/** An agent that we started may call us once more, and never with more access than it has. */
export function checkNesting(access: Access, env: NodeJS.ProcessEnv): void {
  const depth = nestingDepth(env);
  if (depth >= MAX_DEPTH) {
    throw usageError(
      `This call is nested at depth ${depth}, and agents may not go on calling agents.`,
      'Answer without a further outside opinion.',
    );
  }
  if (!env.CLI_AGENTS_ACCESS) return;
  const ceiling = ACCESS_MODES.find((mode) => mode === env.CLI_AGENTS_ACCESS) ?? 'read-only';
  if (ACCESS_MODES.indexOf(access) > ACCESS_MODES.indexOf(ceiling)) {
    throw usageError(
      `This call asks for ${access} access, but its parent has only ${ceiling}.`,
      `Use --access ${ceiling}.`,
    );
  }
}

export const nestingEnv = (access: Access, env: NodeJS.ProcessEnv): Record<string, string> => ({
  CLI_AGENTS_DEPTH: String(nestingDepth(env) + 1),
  CLI_AGENTS_ACCESS: access,
});
