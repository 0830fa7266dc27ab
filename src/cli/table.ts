import { alignColumns } from '../core/format';
import { paged } from './screen';
import { stdout } from './terminal';

/** On a terminal the last column is cut to fit. */
export async function printTable(header: string[], rows: string[][]): Promise<void> {
  const lines = alignColumns([header, ...rows]);
  if (!stdout.isTerminal) return stdout.text(`${lines.join('\n')}\n`);
  const { default: cliTruncate } = await import('cli-truncate');
  const { width } = stdout;
  const fit = (line: string): string =>
    line.length <= width && /^[ -~]*$/.test(line) ? line : cliTruncate(line, width);
  const [title = '', ...body] = lines.map((line) => fit(stdout.safe(line)));
  const paint = await stdout.paint();
  await paged(() => stdout.write(`${[paint.bold(title), ...body].join('\n')}\n`));
}
