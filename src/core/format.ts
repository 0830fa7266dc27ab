import type { Call, Usage } from './result';

export function formatDuration(ms: number): string {
  if (ms < 9950) return `${Math.round(ms / 100) / 10}s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  const text = minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
  return text.replace(/ 0.$/, '');
}

export function sumKnown(values: (number | null | undefined)[]): number | null {
  const known = values.filter((value) => typeof value === 'number');
  return known.length === 0 ? null : known.reduce((sum, value) => sum + value);
}

/** The sum of what was reported. */
export const totalUsage = (calls: Pick<Call, 'usage'>[]): Usage => ({
  inputTokens: sumKnown(calls.map(({ usage }) => usage.inputTokens)),
  outputTokens: sumKnown(calls.map(({ usage }) => usage.outputTokens)),
  costUsd: sumKnown(calls.map(({ usage }) => usage.costUsd)),
});

export function formatTokens({ inputTokens, outputTokens }: Usage): string | null {
  const tokens = sumKnown([inputTokens, outputTokens]);
  if (tokens === null) return null;
  return `${tokens < 1000 ? tokens : `${(tokens / 1000).toFixed(1)}k`} tokens`;
}

export const formatCost = ({ costUsd }: Usage): string | null =>
  costUsd === null ? null : `$${costUsd.toFixed(costUsd < 0.1 ? 4 : 2)}`;

/** A line for each row, with the columns two spaces apart. */
export function alignColumns(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  const pad = (cell: string, column: number): string =>
    column < widths.length - 1 ? cell.padEnd(widths[column] ?? 0) : cell;
  return rows.map((row) => row.map(pad).join('  ').trimEnd());
}

const AGE_UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['m', 60_000],
] as const;

export function formatAge(time: string, now = Date.now()): string {
  const ms = now - Date.parse(time);
  const unit = AGE_UNITS.find(([, length]) => ms >= length);
  return unit ? `${Math.floor(ms / unit[1])}${unit[0]} ago` : 'just now';
}

type Colour = 'bold' | 'dim' | 'red' | 'yellow' | 'green' | 'cyan';
export type Paint = Record<Colour, (text: string) => string>;
