import type { OptionTable, OptionValues } from '../../core/options';
import { ACCESS_OPTIONS, COMMON_OPTIONS, SEAT_OPTIONS } from '../shared/options';

export const ATTEMPT_OPTIONS = {
  agents: SEAT_OPTIONS.agents,
  check: { type: 'text', value: 'command', help: 'a shell command that tests each patch, in the sandbox' },
  setup: { type: 'text', value: 'command', help: 'a shell command that prepares each copy first' },
  rounds: { type: 'count', value: 'n', help: 'tries for a seat whose check fails (default 1)' },
  checkTimeout: { type: 'duration', value: 'time', help: 'limit for each check and set-up (default 10m)' },
  unsandboxedCheck: { type: 'flag', help: 'run the check, and so the code that a model wrote, with your full rights' },
  judge: {
    type: 'text',
    value: 'profile',
    suggest: 'profiles',
    help: 'who compares the patches (default: the first seat that finished)',
    tool: 'The profile that compares the patches',
  },
  noJudge: { type: 'flag', help: 'no judge: the smallest patch that passed wins' },
  /** @deprecated Use `judge`. */
  synthesizeWith: {
    type: 'text',
    value: 'profile',
    hidden: true,
    help: 'the same as --judge',
    tool: 'The same as judge',
  },
  /** @deprecated Use `noJudge`. */
  noSynthesis: { type: 'flag', hidden: true, help: 'the same as --no-judge' },
  concurrency: SEAT_OPTIONS.concurrency,
  task: {
    type: 'text',
    value: 'text',
    help: 'the task; stdin is not read',
    tool: 'The change to make, with all the context it needs',
  },
  taskFile: { type: 'text', value: 'file', help: 'read the task from a file' },
  ...COMMON_OPTIONS,
  allowCommand: {
    ...ACCESS_OPTIONS.allowCommand,
    help: 'a command that the agent may run (repeatable). Where the agent has no sandbox, it runs with your full rights, and we warn',
  },
} as const satisfies OptionTable;

export type AttemptOptions = OptionValues<typeof ATTEMPT_OPTIONS>;
