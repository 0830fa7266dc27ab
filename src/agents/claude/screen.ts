import { shellQuoted } from '../../core/text';
import { type Screen, type Screened, screenCommand } from '../guards/screen';
import { wordAt } from '../guards/shell-words';

const EVAL = ' && eval ';
/** Under an alias, or as Claude Code's own `grep`, a word would do more than it says. */
const PLAIN_MEANINGS = ' && { unalias -a; unset -f grep; :; } >/dev/null 2>&1';

/** Claude Code sets the shell up, and then evaluates the model's command, all in one line. */
export function screenShellLine(screen: Screen, line: string, cwd: string): Screened {
  const at = line.indexOf(EVAL);
  const word = at < 0 ? undefined : wordAt(line, at + EVAL.length);
  if (!word || /\S/.test(line.charAt(word.end)))
    return { refusal: 'Not run: this command cannot be kept from the secret files. Use Read, Grep and Glob.' };
  const screened = screenCommand(screen, word.text, cwd);
  if ('refusal' in screened) return screened;
  return { command: line.slice(0, at) + PLAIN_MEANINGS + EVAL + shellQuoted(screened.command) + line.slice(word.end) };
}
