import type { OptionTable, OptionValues } from '../../core/options';
import { ACCESS_OPTIONS, COMMON_OPTIONS, NO_REPO_CONFIG_OPTION, SEAT_OPTIONS } from '../shared/options';

export const ATTEMPT_OPTIONS = {
  agents: SEAT_OPTIONS.agents,
  check: { type: 'text', value: 'command', help: 'test each patch with this, in a sandbox; or none' },
  setup: { type: 'text', value: 'command', help: 'run this in each copy first, such as "npm ci"; or none' },
  rounds: { type: 'count', value: 'n', help: "tries for each agent; a failed check's output is fed back (default 1)" },
  checkTimeout: { type: 'duration', value: 'time', help: 'limit for each --check and --setup (default 10m)' },
  allowNetwork: { type: 'flag', help: "let the check reach the network and this machine's ports, as for a database" },
  unsandboxedCheck: {
    type: 'flag',
    help: 'run the check, and a set-up from .cli-agents.yaml, outside the sandbox: code that others wrote then has your full rights',
  },
  noRepoConfig: NO_REPO_CONFIG_OPTION,
  judge: {
    type: 'text',
    value: 'profile',
    suggest: 'profiles',
    help: 'who picks the best patch (default: the first agent that finished)',
    tool: 'The profile that compares the patches',
  },
  noJudge: { type: 'flag', help: 'pick the smallest patch that passed' },
  concurrency: SEAT_OPTIONS.concurrency,
  task: {
    type: 'text',
    value: 'text',
    help: 'give the task here; stdin is then not read',
    tool: 'The change to make, with all the context it needs',
  },
  taskFile: { type: 'text', value: 'file', help: 'read the task from a file' },
  ...COMMON_OPTIONS,
  // Refused, since the patches are kept in the run.
  noSave: { ...COMMON_OPTIONS.noSave, hidden: true },
  allowCommand: {
    ...ACCESS_OPTIONS.allowCommand,
    help: 'let the agents run this command (repeatable); without a sandbox it has your full rights',
  },
} as const satisfies OptionTable;

export type AttemptOptions = OptionValues<typeof ATTEMPT_OPTIONS>;
