// Runs a command that a model named, where a check would run.
import type { RunContext } from '../../core/job';
import type { Changes } from '../../git/shapes';
import { missingProgram, whyCannotStart } from './cannot-start';
import { checkPatch } from './check';
import { whyHindered } from './hindrance';
import type { AttemptJob, Check } from './saved';

/** Always in the sandbox, whatever the user has allowed their own check. */
export async function tryCommand(
  job: AttemptJob,
  command: string,
  changes: Changes,
  context: RunContext,
): Promise<Check> {
  const own = { ...job, check: command, unsandboxedCheck: false, isSeats: true as const };
  const check = await checkPatch(own, changes.files.length > 0 ? changes : null, context);
  const obstacle =
    !check.passed &&
    (missingProgram(check) ?? whyCannotStart(own, check) ?? (await whyHindered(own, check, context.signal)));
  return obstacle ? { ...check, cannotStart: true } : check;
}
