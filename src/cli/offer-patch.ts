import { createInterface } from 'node:readline';
import { toFailure } from '../core/errors';
import { apply } from './commands/runs-patch';
import { EXIT } from './exit-codes';
import { printFailure } from './terminal';

/** Anything but a yes is a no, and so is the end of the input or Ctrl-C. */
function confirm(question: string): Promise<boolean> {
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise<boolean>((settle) => {
    lines.once('close', () => settle(false));
    lines.question(question, (answer) => settle(/^y(es)?$/i.test(answer.trim())));
  }).finally(() => lines.close());
}

/** Returns the exit code, which changes only if the patch was wanted and could not be applied. */
export async function offerPatch(id: string, exitCode: number): Promise<number> {
  try {
    if (await confirm('\nApply the patch now? [y/N] ')) await apply(id, {});
    return exitCode;
  } catch (error) {
    printFailure(toFailure(error));
    return exitCode || EXIT.partial;
  }
}
