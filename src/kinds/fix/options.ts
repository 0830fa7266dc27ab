import type { OptionTable, OptionValues } from '../../core/options';
import { ATTEMPT_OPTIONS } from '../attempt/options';
import { MODEL_OPTION } from '../shared/options';

// The findings are the task, so nothing else may supply one.
const { agents, task, taskFile, file, image, from, ...asInAttempt } = ATTEMPT_OPTIONS;

export const FIX_OPTIONS = {
  findings: {
    type: 'list',
    positional: true,
    help: 'which ones, by number or id (default: all open)',
    tool: 'Numbers or ids of findings of the current review. Default: all that are open',
  },
  model: { ...MODEL_OPTION, help: 'who fixes: claude, codex, gemini, codex:MODEL or another of `cli-agents profiles`' },
  agents: { ...agents, help: 'let several compete, such as claude,codex' },
  apply: {
    type: 'flag',
    help: 'apply the patch without asking, if all is fixed and the check passed',
    tool: 'Apply the patch to the project, if it leaves none of these findings open',
  },
  ...asInAttempt,
  rounds: {
    type: 'count',
    value: 'n',
    help: 'the most rounds of fix and review (default 2)',
    tool: 'The most rounds of mending and looking again. Default 2',
  },
} as const satisfies OptionTable;

export type FixOptions = OptionValues<typeof FIX_OPTIONS>;
