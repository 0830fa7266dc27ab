// What an agent's executable asks us while it runs.
import { readFileSync } from 'node:fs';
import { asObject, parseJson } from '../core/json';
import { screenShellLine } from './claude/screen';
import { answerHook } from './gemini/screen';
import { readScreen, type Screened } from './guards/screen';

/** Claude Code's command line comes as an argument, and Gemini CLI's event on stdin. */
export function screenFor([agent, path = '', line = '']: string[]): { output: string } | { refusal: string } {
  const screen = readScreen(path);
  if (agent === 'gemini')
    return { output: JSON.stringify(answerHook(screen, asObject(parseJson(readFileSync(0, 'utf8'))))) };
  const screened: Screened = screenShellLine(screen, line, process.cwd());
  return 'refusal' in screened ? screened : { output: screened.command };
}
