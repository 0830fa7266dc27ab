import { join } from 'node:path';
import { asArray, asObject, asString } from '../../core/json';
import { readText } from '../guards/files';
import type { StopHook } from '../shared/stop-hook';
import { claudeHome } from './settings';

export const claudeStopHook: StopHook = {
  settingsFile: (env) => join(claudeHome(env, '.'), 'settings.json'),
  allowsComments: false,
  events: { request: 'UserPromptSubmit', stop: 'Stop', end: 'SessionEnd' },
  timeoutUnitMs: 1000,
  requestField: 'prompt_id',
  background: {
    isRunning: (stop) => asArray(stop.background_tasks).length > 0,
    // It comes as a prompt, with a new prompt_id.
    isReport: (prompt) => prompt.trimStart().startsWith('<task-notification>'),
  },
  plans: {
    tool: { event: 'PreToolUse', name: 'ExitPlanMode' },
    async read({ tool_input }) {
      const { plan, planFilePath } = asObject(tool_input);
      const path = asString(planFilePath);
      // The user is shown the file, which an edit in the same turn may have changed since `plan` was filled in.
      return (asString(plan) && path?.endsWith('.md') && readText(path)) || asString(plan);
    },
    refusal: (permissionDecisionReason) => ({
      hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason },
    }),
  },
  obstacle: async ({ disableAllHooks }) =>
    disableAllHooks === true ? 'It will not run until you take disableAllHooks out of that file.' : undefined,
};
