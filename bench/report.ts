export function report(measure: string, value: number, unit: string, target: number, detail: string): void {
  const verdict = value <= target ? 'met' : 'MISSED';
  console.log(
    `| ${measure} | ${value.toFixed(unit === '×' ? 2 : 0)}${unit} | ≤ ${target}${unit} ${verdict} | ${detail} |`,
  );
  if (value > target) process.exitCode = 1;
}

export const against = (ours: number, theirs: number): string =>
  `${ours.toFixed(0)} ms against ${theirs.toFixed(0)} ms`;

export const ratio = (measure: string, ours: number, theirs: number, target: number): void =>
  report(measure, ours / theirs, '×', target, against(ours, theirs));

/** A figure that has no target. */
export const note = (measure: string, value: string, detail: string): void =>
  console.log(`| ${measure} | ${value} | | ${detail} |`);
