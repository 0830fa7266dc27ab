import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { World } from '../tests/support/plain-world';

export interface Sample {
  ms: number;
  cpuMs: number;
  peakMiB: number;
}

export type Subject = () => Promise<Sample>;

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;

/** Medians of interleaved runs, so that a change in the machine's load hits every subject alike. */
export async function compare<Name extends string>(
  runs: number,
  subjects: Record<Name, Subject>,
): Promise<Record<Name, Sample>> {
  const names = Object.keys(subjects) as Name[];
  const samples = new Map(names.map((name): [Name, Sample[]] => [name, []]));
  for (let run = 0; run <= runs; run++) {
    for (const name of run % 2 ? names.toReversed() : names) {
      const sample = await subjects[name]();
      // The first run of each warms the caches.
      if (run > 0) samples.get(name)?.push(sample);
    }
  }
  const medians = [...samples].map(([name, all]) => {
    const of = (field: keyof Sample): number => median(all.map((sample) => sample[field]));
    return [name, { ms: of('ms'), cpuMs: of('cpuMs'), peakMiB: of('peakMiB') }];
  });
  return Object.fromEntries(medians);
}

/** Wall time from the start to the exit. A run that fails ends the benchmark. */
export const timed =
  (world: World, command: string, args: string[], input?: string): Subject =>
  () =>
    new Promise((resolve, reject) => {
      const began = performance.now();
      const child = spawn(command, args, {
        cwd: world.repo,
        env: world.env,
        stdio: [input ? 'pipe' : 'ignore', 'pipe', 'pipe'],
        timeout: 120_000,
      });
      let complaint = '';
      child.stdin?.end(input);
      child.stdout?.resume();
      child.stderr?.on('data', (chunk) => {
        complaint += chunk;
      });
      child.on('error', reject).on('close', (code) => {
        if (code === 0) resolve({ ms: performance.now() - began, cpuMs: 0, peakMiB: 0 });
        else reject(new Error(`${command} ${args.join(' ')} exited with ${code}: ${complaint}`));
      });
    });

/** Also the CPU time and peak memory of the Node process itself, without its children. */
export const profiled =
  (world: World, args: string[]): Subject =>
  async () => {
    const folder = mkdtempSync(join(world.root, 'usage-'));
    const [hook, report] = [join(folder, 'hook.cjs'), join(folder, 'usage.json')];
    writeFileSync(
      hook,
      `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(report)}, JSON.stringify(process.resourceUsage())));`,
    );
    const { ms } = await timed(world, process.execPath, ['--require', hook, ...args])();
    const usage: NodeJS.ResourceUsage = JSON.parse(readFileSync(report, 'utf8'));
    rmSync(folder, { recursive: true });
    return { ms, cpuMs: (usage.userCPUTime + usage.systemCPUTime) / 1000, peakMiB: usage.maxRSS / 1024 };
  };
