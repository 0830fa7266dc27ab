import type { Option, OptionTable, OptionValues } from '../../core/options';
import {
  COMMON_OPTIONS,
  FOLLOW_UP_OPTIONS,
  MODEL_OPTION,
  NO_REPO_CONFIG_OPTION,
  SEAT_OPTIONS,
} from '../shared/options';
import { SEVERITIES } from './severity';

export const REVIEW_FORMATS = ['text', 'markdown', 'github', 'github-review', 'sarif', 'rdjson', 'gitlab'] as const;

const CHANGE_GROUP = 'What to review:';
const TEAM_GROUP = 'For a team:';

export const BASELINE_OPTION = {
  type: 'text',
  value: 'file',
  help: 'keep dismissed findings in this file, which a team can commit',
} as const satisfies Option;

export const REVIEW_OPTIONS = {
  focus: { type: 'text', positional: true, help: 'what to look at most', tool: 'What to look at most' },
  model: {
    ...MODEL_OPTION,
    help: 'who reviews: claude, codex, gemini, codex:MODEL or another of `cli-agents profiles`',
  },
  ...SEAT_OPTIONS,
  agents: { ...SEAT_OPTIONS.agents, help: 'several reviewers, such as claude,codex' },
  verify: {
    type: 'flag',
    help: 'have a second agent check each finding',
    tool: 'Have a second agent try to refute each finding',
  },
  format: {
    type: 'text',
    value: 'format',
    suggest: REVIEW_FORMATS,
    help: 'text (default), markdown, github, github-review, sarif, rdjson or gitlab',
  },
  failOn: {
    type: 'text',
    value: 'severity',
    suggest: [...SEVERITIES, 'none'],
    help: 'exit 3 on a finding this bad or worse: critical, high, medium, low or none',
  },
  base: {
    type: 'text',
    value: 'ref',
    group: CHANGE_GROUP,
    help: 'review the commits since this branch or tag',
    tool: 'Review the commits since the merge base with this ref',
  },
  head: {
    type: 'text',
    value: 'ref',
    group: CHANGE_GROUP,
    help: 'with --base or --whole, review this ref instead of what is checked out',
    tool: 'With base or whole, review this ref instead of what is checked out',
  },
  commit: { type: 'text', value: 'sha', group: CHANGE_GROUP, help: 'review one commit', tool: 'Review this commit' },
  staged: { type: 'flag', group: CHANGE_GROUP, help: 'review what is staged', tool: 'Review what is staged' },
  uncommitted: {
    type: 'flag',
    group: CHANGE_GROUP,
    help: 'review what is not committed, new files too',
    tool: 'Review what is not committed, untracked files included',
  },
  pr: { type: 'count', value: 'n', group: CHANGE_GROUP, help: 'review a GitHub pull request (needs gh)' },
  diff: { type: 'text', value: 'file', group: CHANGE_GROUP, help: 'review a diff from a file, or - for stdin' },
  plan: {
    type: 'text',
    value: 'file',
    group: CHANGE_GROUP,
    help: 'review a plan or design document against the code, or - for stdin',
    tool: 'Review the plan or design document in this file against the repository, in place of a change',
  },
  path: {
    type: 'list',
    value: 'glob',
    group: CHANGE_GROUP,
    help: 'review only the files that match (repeatable)',
    tool: "Review only the repository's files that match these globs",
  },
  exclude: { type: 'list', value: 'glob', group: CHANGE_GROUP, help: 'leave out the files that match (repeatable)' },
  whole: {
    type: 'flag',
    group: CHANGE_GROUP,
    help: 'review the files of --path whole, changed or not',
    tool: 'Review the files of path as they stand, changed or not',
  },
  continue: {
    ...FOLLOW_UP_OPTIONS.continue,
    group: TEAM_GROUP,
    help: 'review only what changed since the last review',
  },
  run: {
    ...FOLLOW_UP_OPTIONS.run,
    group: TEAM_GROUP,
    help: 'review only what changed since the review with this id',
    tool: "An earlier review's id. Only what changed since is sent, and the other findings are carried over",
  },
  verifyWith: {
    type: 'text',
    value: 'profile',
    group: TEAM_GROUP,
    suggest: 'profiles',
    help: 'who checks the findings (default: a reviewer of another vendor)',
    tool: 'The profile that verifies the findings',
  },
  minSeats: {
    type: 'count',
    value: 'n',
    group: TEAM_GROUP,
    help: 'count a finding for --fail-on only if this many agents found or confirmed it',
    tool: 'Count only the findings that this many seats made or confirmed',
  },
  intent: {
    type: 'text',
    value: 'file',
    group: TEAM_GROUP,
    help: "what the change is meant to do, such as a pull request's text",
  },
  noRules: {
    type: 'flag',
    group: TEAM_GROUP,
    help: 'do not send REVIEW.md, AGENTS.md and CLAUDE.md',
    tool: "Leave out the team's REVIEW.md, AGENTS.md and CLAUDE.md",
  },
  baseline: { ...BASELINE_OPTION, group: TEAM_GROUP },
  noVerify: { type: 'flag', group: TEAM_GROUP, help: 'do not check the findings, whatever is configured' },
  noRepoConfig: { ...NO_REPO_CONFIG_OPTION, group: TEAM_GROUP },
  /** For the Action and the pre-commit hook, whose defaults must not win over a team's settings. */
  fallback: {
    type: 'list',
    value: 'key=value',
    hidden: true,
    help: 'agents, fail-on or verify, where none is configured',
  },
  ...COMMON_OPTIONS,
} as const satisfies OptionTable;

export type ReviewOptions = OptionValues<typeof REVIEW_OPTIONS>;
