// Runs `true` in Codex's sandbox as the call sets it up, which tells a broken sandbox from commands that failed.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../core/errors';
import { oneLine } from '../../core/text';
import type { Plan, PlanRequest } from '../../transports/process/program';
import { override } from './config';
import { sandboxRefusal } from './sandbox-check';

/** Codex keeps these read-only of its own accord, and cannot do that for a link in a writable folder. */
const KEPT_BY_CODEX = ['.agents', '.codex', '.git'];

const linkRefusal = (link: string): Refusal =>
  new Refusal(
    'sandboxed',
    `Codex's sandbox can start no command in workspace-write, because ${link} is a symbolic link.`,
    'Put the real folder there, and let the link point the other way. Or use read-only access, or another agent.',
  );

/** `guardArgs` are those of the call, of which `codex sandbox` takes only the overrides. */
export function sandboxTrial({ access, cwd }: PlanRequest, guardArgs: string[]): Plan['checkOwnSandbox'] {
  if (access === 'inherit' || process.platform !== 'linux') return undefined;
  const overrides = guardArgs.flatMap((arg, at) => (guardArgs[at - 1] === '-c' ? ['-c', arg] : []));
  const links = (access === 'workspace-write' ? KEPT_BY_CODEX : [])
    .map((name) => join(cwd, name))
    .filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink());
  return async (run, failures) => {
    if ((failures ?? links).length === 0) return;
    const { exitCode, stderr } = await run([
      'sandbox',
      ...override('sandbox_mode', 'read-only'),
      ...overrides,
      '--',
      'true',
    ]);
    if (!exitCode) return;
    const link = links.find((path) => stderr.includes(path));
    if (link) throw linkRefusal(link);
    // The trial may fail for a reason of its own, as on a version without this subcommand.
    const cause = stderr.split('\n').find((line) => line.trim() && failures?.every((output) => output.includes(line)));
    if (cause) throw sandboxRefusal(oneLine(cause, 200));
  };
}
