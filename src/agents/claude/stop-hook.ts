import { join } from 'node:path';
import { asArray } from '../../core/json';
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
  obstacle: async ({ disableAllHooks }) =>
    disableAllHooks === true ? 'It will not run until you take disableAllHooks out of that file.' : undefined,
};
