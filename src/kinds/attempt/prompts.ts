import again from '../../../systemprompts/attempt/again.txt';
import bent from '../../../systemprompts/attempt/bent.txt';
import checkNote from '../../../systemprompts/attempt/check.txt';
import cannotRun from '../../../systemprompts/attempt/check-cannot-run.txt';
import mayRun from '../../../systemprompts/attempt/check-may-run.txt';
import withRunner from '../../../systemprompts/attempt/check-runner.txt';
import masks from '../../../systemprompts/attempt/masks.txt';
import task from '../../../systemprompts/attempt/task.txt';
import { findManifest } from '../../agents';
import type { Seat } from '../../core/agent';
import { fence } from '../../core/fence';
import { hasMask } from '../../core/redactor';
import { fill, paragraphs } from '../../core/text';
import type { AttemptJob, Check } from './saved';

/** Only where we know it. An allowed command covers its arguments, and each part of a chain needs its own. */
function mayRunCheck(check: string, allowCommands: string[], { agent }: Seat): boolean {
  const { vendor, readsWith } = findManifest(agent);
  if (readsWith === 'shell') return true;
  if (!vendor || /[<>`$()]/.test(check)) return false;
  return check
    .split(/[;&|\n]+/)
    .every((part) => allowCommands.some((allowed) => `${part.trim()} `.startsWith(`${allowed.trim()} `)));
}

export function taskPrompt(job: AttemptJob, seat: Seat, runner?: string): string {
  const { check, allowCommands } = job;
  const aboutCheck =
    check === null
      ? []
      : [
          fill(checkNote, { check }),
          (runner ? fill(withRunner, { runner }) : mayRunCheck(check, allowCommands, seat) ? mayRun : cannotRun).trim(),
        ];
  return paragraphs(task, ...aboutCheck, hasMask(job.task) && masks.trim(), `The task:\n\n${job.task}`);
}

/** A seat that has no session is told the task again. */
export function againPrompt(job: AttemptJob, seat: Seat, check: Check, remembers: boolean, runner?: string): string {
  const { tag, text } = fence([
    ...(check.bentBy ? [{ label: 'the files', text: check.bentBy.join('\n') }] : []),
    { label: 'the output of the check', text: check.bentOutput ?? check.output },
  ]);
  return paragraphs(
    remembers ? runner && fill(withRunner, { runner }).trim() : taskPrompt(job, seat, runner),
    fill(check.bentBy ? bent : again, { tag }),
    hasMask(text) && masks.trim(),
    text,
  );
}
