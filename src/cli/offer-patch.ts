import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { toFailure } from '../core/errors';
import { apply, diff } from './commands/runs-patch';
import { EXIT } from './exit-codes';
import { printFailure, stderr, stdout } from './terminal';
import { isUnattended } from './unattended';

/** Node has no tcflush, so the waiting input is read for this long. */
const DRAIN_MS = 50;
/** Ctrl-D, and what Linux makes of one that was typed before raw mode. */
const END_OF_INPUT = [4, 0];

/** What was typed or pasted during the run is no answer to a question that had not been asked. False at the end of input. */
async function dropTypedAhead(): Promise<boolean> {
  let isOpen = true;
  const drop = (keys: Buffer): void => {
    if (END_OF_INPUT.some((byte) => keys.includes(byte))) isOpen = false;
  };
  process.stdin.setRawMode(true).on('data', drop).resume();
  await sleep(DRAIN_MS);
  process.stdin.off('data', drop).pause().setRawMode(false);
  return isOpen && !process.stdin.readableEnded;
}

/** Undefined at the end of the input, or on Ctrl-C. */
async function ask(question: string): Promise<string | undefined> {
  if (!(await dropTypedAhead())) return undefined;
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string | undefined>((settle) => {
    lines.once('close', () => settle(undefined));
    lines.question(question, settle);
  }).finally(() => lines.close());
  if (answer === undefined) stderr.write('\n');
  return answer?.trim().toLowerCase();
}

/** Returns the exit code, which changes only if the patch was wanted and could not be applied. */
export async function offerPatch(id: string, exitCode: number): Promise<number> {
  if (!stdout.isTerminal || !stderr.isTerminal || !process.stdin.isTTY || isUnattended(process.env)) return exitCode;
  try {
    for (;;) {
      stderr.write('\n');
      const answer = await ask('Apply the patch now? [y/N, or d to read it] ');
      if (answer === 'y' || answer === 'yes') await apply(id, {});
      if (answer !== 'd') return exitCode;
      await diff(id, {});
    }
  } catch (error) {
    printFailure(toFailure(error));
    return exitCode || EXIT.partial;
  }
}
