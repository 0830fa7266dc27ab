import { join } from 'node:path';
import { asObject } from '../../core/json';
import type { StopHook } from '../shared/stop-hook';
import { geminiHome } from './settings';

export const geminiStopHook: StopHook = {
  settingsFile: (env) => join(geminiHome(env), '.gemini', 'settings.json'),
  allowsComments: true,
  // No field names the request, and BeforeAgent fires again with what a hook sends back as its prompt.
  events: { request: 'BeforeAgent', stop: 'AfterAgent', end: 'SessionEnd' },
  timeoutUnitMs: 1,
  condition: 'Gemini CLI runs hooks only in folders that you trust.',
  obstacle: async ({ hooksConfig }) =>
    asObject(hooksConfig).enabled === false
      ? 'It will not run until you set hooksConfig.enabled to true in that file.'
      : undefined,
};
