import { spawn } from 'node:child_process';
import { withoutControls } from '../core/text';
import { type Held, stderr, stdout } from './terminal';
import { isUnattended } from './unattended';

const DEFAULT_ROWS = 24;

function mayPage({ PAGER, TERM, ...env }: NodeJS.ProcessEnv): boolean {
  return PAGER?.trim() !== '' && TERM !== 'dumb' && !isUnattended(env);
}

function overflows(text: string): boolean {
  const rowsOf = (line: string): number => Math.max(1, Math.ceil(line.length / stdout.width));
  const rows = withoutControls(text)
    .split('\n')
    .reduce((sum, line) => sum + rowsOf(line), 0);
  return rows > (stdout.stream.rows || DEFAULT_ROWS);
}

/** False if the pager is missing or failed, so that the text has yet to be shown. */
async function page(text: string): Promise<boolean> {
  const { PAGER } = process.env;
  const pager = spawn(PAGER ?? 'less', {
    shell: PAGER !== undefined,
    env: { LESS: 'FRX', LV: '-c', ...process.env },
    stdio: ['pipe', 'inherit', 'inherit'],
  });
  // Ctrl-C is the pager's to answer: if we left, it would fight the shell for the terminal.
  const ignore = (): void => {};
  const end = (): void => void pager.kill();
  process.on('SIGINT', ignore).on('SIGTERM', end).on('SIGHUP', end);
  pager.stdin.on('error', ignore).end(text);
  const shown = await new Promise<boolean>((resolve) => {
    pager.on('error', () => resolve(false)).on('exit', (code) => resolve(!code));
  });
  pager.stdin.destroy();
  process.off('SIGINT', ignore).off('SIGTERM', end).off('SIGHUP', end);
  return shown;
}

/** What `print` writes to stderr keeps its place, or follows the pager, where it is not scrolled away. */
export async function throughPager(print: () => Promise<void> | void): Promise<void> {
  if (!mayPage(process.env)) return print();
  const held: Held[] = [];
  stdout.held = stderr.held = held;
  try {
    await print();
  } finally {
    stdout.held = stderr.held = undefined;
    const text = held.flatMap((each) => (each.output === stdout ? String(each.text) : [])).join('');
    const isShown = overflows(text) && (await page(text));
    for (const each of held) if (!isShown || each.output !== stdout) each.output.write(each.text);
  }
}
