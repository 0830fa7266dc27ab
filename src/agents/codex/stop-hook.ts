import { join } from 'node:path';
import type { StopHook } from '../shared/stop-hook';
import { codexHome } from './config';

export const codexStopHook: StopHook = {
  settingsFile: (env) => join(codexHome(env, '.'), 'hooks.json'),
  allowsComments: false,
  events: { request: 'UserPromptSubmit', stop: 'Stop' },
  timeoutUnitMs: 1000,
  requestField: 'turn_id',
  // That approval is Codex's own guard, so it is the user's to give.
  nextStep: () =>
    'Codex skips a new or changed hook until you trust it. Start codex, and trust both entries in /hooks.',
};
