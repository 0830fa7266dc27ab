import { dirname, join, resolve } from 'node:path';
import { asObject, asString, type JsonObject } from '../../core/json';
import { isAtOrInside, realPathIfThere } from '../../files/folders';
import { readSettings, readText } from '../guards/files';
import type { StopHook } from '../shared/stop-hook';
import { geminiHome, readGeminiSettings } from './settings';

/** The event has only the file's name. Its folder is a configured one, or the session's own beside the transcripts. */
async function readPlan(event: JsonObject, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const [cwd = '.', transcript = '', session = ''] = [event.cwd, event.transcript_path, event.session_id].map(asString);
  const name = asString(asObject(event.tool_input).plan_filename)?.trim() ?? '';
  const configured = [
    readSettings(join(cwd, '.gemini', 'settings.json')),
    ...readGeminiSettings(env)
      .map(({ values }) => values)
      .reverse(),
  ].flatMap(({ general }) => asString(asObject(asObject(general).plan).directory) ?? []);
  for (const folder of [join(dirname(transcript), '..', session, 'plans'), ...configured]) {
    const real = realPathIfThere(resolve(cwd, folder));
    if (!real) continue;
    const path = [cwd, real]
      .map((from) => realPathIfThere(resolve(from, name)))
      .find((each) => each && isAtOrInside(real, each));
    if (path) return readText(path);
  }
  return undefined;
}

export const geminiStopHook: StopHook = {
  settingsFile: (env) => join(geminiHome(env), '.gemini', 'settings.json'),
  allowsComments: true,
  // No field names the request, and BeforeAgent fires again with what a hook sends back as its prompt.
  events: { request: 'BeforeAgent', stop: 'AfterAgent', end: 'SessionEnd' },
  timeoutUnitMs: 1,
  plans: { tool: { event: 'BeforeTool', name: 'exit_plan_mode' }, read: readPlan },
  // It adds what other hooks say, and the text of each file that is named with @, which may be a secret one.
  typed: (prompt) => prompt.replace(/^<hook_context>.*?<\/hook_context>|--- Content from referenced files ---.*/gs, ''),
  condition: 'Gemini CLI runs hooks only in folders that you trust.',
  obstacle: async ({ hooksConfig }) =>
    asObject(hooksConfig).enabled === false
      ? 'It will not run until you set hooksConfig.enabled to true in that file.'
      : undefined,
};
