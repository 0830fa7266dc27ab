import { join } from 'node:path';
import type { StopHook } from '../shared/stop-hook';
import { claudeHome } from './settings';

export const claudeStopHook: StopHook = {
  settingsFile: (env) => join(claudeHome(env, '.'), 'settings.json'),
  allowsComments: false,
  events: { request: 'UserPromptSubmit', stop: 'Stop' },
  timeoutUnitMs: 1000,
  requestField: 'prompt_id',
  nextStep: ({ disableAllHooks }) =>
    disableAllHooks === true ? 'It will not run until you take disableAllHooks out of that file.' : undefined,
};
