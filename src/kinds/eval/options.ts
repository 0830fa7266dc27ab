import type { OptionTable, OptionValues } from '../../core/options';
import { REVIEW_OPTIONS } from '../review/options';
import { AGENT_GROUP, COMMON_OPTIONS, SEAT_OPTIONS } from '../shared/options';

// What is attached today could tell a reviewer of the fix.
const { file, image, addDir, from, noConventions, ...common } = COMMON_OPTIONS;

export const EVAL_OPTIONS = {
  focus: REVIEW_OPTIONS.focus,
  agents: {
    ...SEAT_OPTIONS.agents,
    help: "the reviewers to compare, such as claude,codex (default: the team's, or all installed)",
  },
  model: { ...REVIEW_OPTIONS.model, help: 'measure one reviewer alone' },
  judge: {
    type: 'text',
    value: 'profile',
    suggest: 'profiles',
    help: 'who screens and matches (default: the first reviewer)',
  },
  since: { type: 'text', value: 'when', help: 'how far back to look for fixes (default 2y)' },
  limit: { type: 'count', value: 'n', help: 'how many cases to compare (default 20)' },
  cases: { type: 'text', value: 'file', help: 'take the cases from this file, or - for stdin' },
  concurrency: SEAT_OPTIONS.concurrency,
  exclude: { ...REVIEW_OPTIONS.exclude, group: AGENT_GROUP },
  noRules: { ...REVIEW_OPTIONS.noRules, group: AGENT_GROUP },
  noRepoConfig: { ...REVIEW_OPTIONS.noRepoConfig, group: AGENT_GROUP },
  ...common,
  sandbox: { ...common.sandbox, help: 'require the sandbox, for the judge too' },
  noSandbox: {
    type: 'flag',
    group: AGENT_GROUP,
    help: 'do not use the sandbox, though some agents can then read your checkout',
  },
} as const satisfies OptionTable;

export type EvalOptions = OptionValues<typeof EVAL_OPTIONS>;
