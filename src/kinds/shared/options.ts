import type { RunEvent } from '../../core/events';
import type { Option, OptionTable, OptionValues } from '../../core/options';
import { ACCESS_MODES } from '../../core/result';

export const AGENT_GROUP = 'What the agents see and may do:';
export const RUN_GROUP = 'Running and output:';

export const BUDGET_OPTIONS = {
  maxCalls: {
    type: 'count',
    value: 'n',
    group: RUN_GROUP,
    help: 'call the agents at most this many times',
    tool: 'The most calls that the run may make',
  },
  maxTotalTokens: {
    type: 'count',
    value: 'n',
    group: RUN_GROUP,
    help: 'start no more calls after this many tokens',
    tool: 'No call starts once the run has used this many tokens',
  },
} as const satisfies OptionTable;

/** Every kind of job takes these. */
export const COMMON_OPTIONS = {
  cwd: {
    type: 'text',
    value: 'dir',
    group: AGENT_GROUP,
    help: 'the folder in which the agents work',
    tool: "The project's directory, as an absolute path. Default: where the server was started",
  },
  systemprompt: {
    type: 'text',
    value: 'role',
    group: AGENT_GROUP,
    suggest: 'roles',
    help: 'a role from `cli-agents roles`, or a file',
    tool: "A role's name, such as architect_reviewer, security_reviewer or default_planner",
  },
  file: {
    type: 'list',
    value: 'path',
    short: 'f',
    group: AGENT_GROUP,
    help: 'attach a file, a folder, a quoted glob or PATH:10-40 (repeatable)',
  },
  image: { type: 'list', value: 'file', group: AGENT_GROUP, help: 'attach an image (repeatable)' },
  addDir: {
    type: 'list',
    value: 'dir',
    group: AGENT_GROUP,
    help: 'let the agents read this folder too (repeatable)',
  },
  from: {
    type: 'text',
    value: 'id',
    group: AGENT_GROUP,
    suggest: 'runs',
    help: "attach an earlier run's result: an id, or last",
    tool: 'The id of an earlier run of any kind, whose question and result are passed on',
  },
  noConventions: {
    type: 'flag',
    group: AGENT_GROUP,
    help: 'do not pass on AGENTS.md, CLAUDE.md and GEMINI.md',
    tool: "Do not pass on the project's AGENTS.md, CLAUDE.md and GEMINI.md",
  },
  effort: {
    type: 'text',
    value: 'level',
    group: AGENT_GROUP,
    suggest: ['low', 'medium', 'high'],
    help: 'reasoning effort, such as low, medium or high',
    tool: 'Reasoning effort, such as low, medium or high',
  },
  timeout: {
    type: 'duration',
    value: 'time',
    group: AGENT_GROUP,
    help: 'limit for each call, such as 90s (default 30m)',
    tool: 'The limit for each call: seconds, or 90s, 5m, 1h',
  },
  idleTimeout: {
    type: 'duration',
    value: 'time',
    group: AGENT_GROUP,
    help: 'stop a call that is silent for this long (default 6m or 10m, by agent)',
  },
  sandbox: {
    type: 'flag',
    group: AGENT_GROUP,
    help: 'run the agents in a sandbox that enforces their access (Linux, macOS)',
  },
  hide: {
    type: 'list',
    value: 'glob',
    group: AGENT_GROUP,
    help: 'keep these files from the agents, as secrets are (repeatable)',
  },
  reveal: {
    type: 'list',
    value: 'glob',
    group: AGENT_GROUP,
    help: 'let these files through though they look secret, such as test fixtures (repeatable)',
  },
  output: {
    type: 'text',
    value: 'file',
    short: 'o',
    group: RUN_GROUP,
    help: 'also write the result to this file',
  },
  ...BUDGET_OPTIONS,
  detach: { type: 'flag', group: RUN_GROUP, help: "run in the background, and print the run's id" },
  noSave: { type: 'flag', group: RUN_GROUP, help: 'do not save this run' },
  config: { type: 'text', value: 'file', group: RUN_GROUP, help: 'use this configuration file' },
} as const satisfies OptionTable;

export const FOLLOW_UP_OPTIONS = {
  continue: {
    type: 'flag',
    short: 'c',
    group: RUN_GROUP,
    help: 'follow up on the latest run here',
  },
  run: {
    type: 'text',
    value: 'id',
    group: RUN_GROUP,
    suggest: 'runs',
    help: 'follow up on the run with this id',
    tool: 'The id of an earlier run of this tool to follow up on',
  },
} as const satisfies OptionTable;

export const ACCESS_OPTIONS = {
  access: {
    type: 'text',
    value: 'mode',
    group: AGENT_GROUP,
    suggest: ACCESS_MODES,
    help: "read-only (default), workspace-write to allow edits, or inherit for the agent's own settings",
    tool: 'Default read-only',
  },
  allowCommand: {
    type: 'list',
    value: 'prefix',
    group: AGENT_GROUP,
    help: 'with --access workspace-write, let the agents run this command (repeatable); without a sandbox it has your full rights',
  },
} as const satisfies OptionTable;

export const NO_REPO_CONFIG_OPTION = {
  type: 'flag',
  help: "ignore the repository's .cli-agents.yaml",
  tool: "Ignore the repository's .cli-agents.yaml",
} as const satisfies Option;

export const MODEL_OPTION = {
  type: 'text',
  value: 'profile',
  short: 'm',
  suggest: 'profiles',
  help: 'who to ask: claude, codex, gemini, codex:MODEL or another of `cli-agents profiles`',
  tool: 'claude, codex, gemini or another profile, optionally as PROFILE:MODEL',
} as const satisfies Option;

export const QUESTION_DESCRIPTION =
  'The question, with all the context it needs. The agents can read the project, but not your conversation';

export const SEAT_OPTIONS = {
  agents: {
    type: 'list',
    value: 'profiles',
    suggest: 'profiles',
    help: 'who takes part, such as claude,codex:MODEL or ROLE=gemini (default: all installed; up to 16)',
    tool: 'The seats, such as ["claude", "codex"]. A profile may repeat, and have a role: "security_reviewer=claude"',
  },
  quorum: { type: 'count', value: 'n', help: 'how many agents must answer for exit 0 (default: all)' },
  concurrency: { type: 'count', value: 'n', help: 'how many calls run at once (default 8)' },
} as const satisfies OptionTable;

/** What only a program can pass. */
export interface Controls {
  /** Ends the agents and resolves with `status: 'cancelled'`. */
  signal?: AbortSignal;
  onEvent?: (event: RunEvent) => void;
}

export type CommonOptions = OptionValues<typeof COMMON_OPTIONS>;
export type SeatOptions = OptionValues<typeof SEAT_OPTIONS>;

/** What the shared code reads of any kind's options. */
export type JobOptions = CommonOptions & OptionValues<typeof FOLLOW_UP_OPTIONS & typeof ACCESS_OPTIONS> & Controls;
