import { spawnSync } from 'node:child_process';
import { findExecutable } from '../../src/process/which';

const isOldPreCommit = (): boolean =>
  / ([0-2]\.|3\.[01]\.)/.test(spawnSync('pre-commit', ['--version'], { encoding: 'utf8' }).stdout);

/** Why a test that needs these programs cannot run here, or undefined if it can. In CI a missing one is an error. */
function lacking(...programs: string[]): string | undefined {
  const missing = programs.filter(
    (program) => !findExecutable(program) || (program === 'pre-commit' && isOldPreCommit()),
  );
  if (missing.length === 0) return undefined;
  const reason = `needs ${missing.join(' and ').replace('pre-commit', 'pre-commit 3.2 or later')} on PATH`;
  if (process.env.CI) throw new Error(`No test may be skipped in CI, and this one ${reason}.`);
  return reason;
}

/** Call it first, with the test's context: `needs(context, 'bwrap')`. The run ends by naming what was skipped. */
export function needs(context: { skip(note?: string): void }, ...programs: string[]): void {
  if (programs.includes('bwrap')) needsLinux(context, 'bubblewrap');
  const reason = lacking(...programs);
  if (reason) context.skip(reason);
}

/** For what no other system has. */
export function needsLinux(context: { skip(note?: string): void }, what: string): void {
  if (process.platform !== 'linux') context.skip(`needs Linux (${what})`);
}

/** For what an older vendor cannot do. `npm run test:versions` runs the contract tests on those too. */
export function needsPinned(context: { skip(note?: string): void }, why: string): void {
  if (process.env.TEST_VENDORS_ARE_OLD) context.skip(`needs the pinned versions (${why})`);
}

export const OLD_CODEX = 'an older Codex cannot start its sandbox inside ours';
