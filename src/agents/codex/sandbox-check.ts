// Where Codex's sandbox cannot start, every command fails, and the turn still completes with an answer.

import { Refusal } from '../../core/errors';
import { oneLine } from '../../core/text';
import { fileStamp, remember } from '../../files/memo';
import { namespaceRestrictions, startHint } from '../../process/namespaces';
import type { Probe } from '../../process/probe';
import type { PlanRequest } from '../../transports/process/program';

export const SANDBOX_FAILURE =
  /^(?:bwrap: |error building bubblewrap command|error: .*(?:sandbox|landlock|seccomp)|sandbox-exec: ).*/im;

export const sandboxRefusal = (cause: string): Refusal =>
  new Refusal(
    'sandboxed',
    `Codex's sandbox cannot start here, so it can read nothing: ${oneLine(cause, 200)}`,
    /mount proc/.test(cause)
      ? 'Update Codex: an older one cannot start its sandbox inside ours, or in some containers.'
      : startHint(),
  );

/** Returns whether the sandbox started. A failure of another kind proves nothing. */
export async function probeSandbox(probe: Probe): Promise<boolean> {
  if (process.platform !== 'linux') return false;
  const { exitCode, stderr } = await probe(['sandbox', '--', 'true']);
  const cause = exitCode === 0 ? undefined : /^bwrap: .*/m.exec(stderr)?.[0];
  if (cause) throw sandboxRefusal(cause);
  return exitCode === 0;
}

/** Probes only where the system's settings give a reason to, and then once for each boot. */
export async function checkSandbox({ access, probe }: PlanRequest, file: string): Promise<void> {
  const restrictions = access === 'inherit' ? '' : namespaceRestrictions();
  if (!probe || restrictions === '') return;
  await remember(`sandbox ${fileStamp(file)} ${restrictions}`, async () =>
    (await probeSandbox(probe)) ? 'works' : undefined,
  );
}
