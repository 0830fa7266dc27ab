import { join } from 'node:path';
import { usageError } from '../../core/errors';
import { paragraphs } from '../../core/text';
import type { Plan, PlanRequest, Provider } from '../provider';

const PROMPT_FILE = '{promptFile}';

function plan({ agent, access, instructions, prompt, scratchDir }: PlanRequest): Plan {
  const accessArgs = agent.command?.access[access];
  if (!agent.command || !accessArgs) {
    throw usageError(
      `The profile ${agent.profile} does not declare ${access} access, and we cannot enforce it on another program.`,
      `List the arguments that give it under "access: { ${access}: [...] }" in the profile.`,
    );
  }
  const args = [...agent.command.argv.slice(1), ...accessArgs];
  const text = paragraphs(instructions, prompt);
  const usesFile = args.some((arg) => arg.includes(PROMPT_FILE));
  return {
    args: args.map((arg) => arg.split(PROMPT_FILE).join(join(scratchDir, 'prompt.txt'))),
    env: {},
    stdin: usesFile ? '' : text,
    files: usesFile ? { 'prompt.txt': text } : {},
    warnings: agent.effort ? [`${agent.profile} is a command, which has no reasoning effort to set.`] : [],
  };
}

/** Any program that takes a prompt and prints text. */
export const command: Provider = { plan };
