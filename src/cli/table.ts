import { stdout } from './terminal';

/** Columns two spaces apart. On a terminal the last one is cut to fit. */
export async function printTable(header: string[], rows: string[][]): Promise<void> {
  const all = [header, ...rows];
  const widths = header.map((_, column) => all.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0));
  const lines = all.map((row) =>
    row
      .map((cell, column) => (column < row.length - 1 ? cell.padEnd(widths[column] ?? 0) : cell))
      .join('  ')
      .trimEnd(),
  );
  if (!stdout.isTerminal) return stdout.text(`${lines.join('\n')}\n`);
  const { default: cliTruncate } = await import('cli-truncate');
  const { width } = stdout;
  const fit = (line: string): string =>
    line.length <= width && /^[ -~]*$/.test(line) ? line : cliTruncate(line, width);
  const [title = '', ...body] = lines.map((line) => fit(stdout.safe(line)));
  stdout.write(`${[(await stdout.paint()).bold(title), ...body].join('\n')}\n`);
}
