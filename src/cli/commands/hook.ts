import { isNested } from '../../call/nesting';
import { toFailure, usageError } from '../../core/errors';
import { asObject, isObject, parseJson } from '../../core/json';
import { readStream } from '../../files/stream';
import { findHost } from '../../hook/hosts';
import type { HookOptions } from '../../hook/options';
import { notReviewed } from '../../hook/reply';
import { EXIT } from '../exit-codes';
import { abortOnSignals } from '../signals';
import { printWarning, stdout } from '../terminal';

const MAX_EVENT_BYTES = 64 * 2 ** 20;

export async function install(name: string, words: string[], flags: HookOptions): Promise<number> {
  const host = await findHost(name);
  const options = words.length > 0 ? { ...flags, focus: words.join(' ') } : flags;
  const { installHook } = await import('../../hook/install');
  const { path, changed, seats, nextStep } = await installHook(host, options, printWarning);
  stdout.text(`${changed ? 'Installed' : 'Up to date'}: ${path}\n`);
  stdout.text(`In new sessions, what ${host.name} changes is reviewed by ${seats.join(', ')} before it stops.\n`);
  if (options.plans) stdout.text('So are its plans, before you are asked to approve them.\n');
  if (options.withRequest) stdout.text('Each review is sent your request, with keys masked.\n');
  if (nextStep) printWarning(nextStep);
  return EXIT.ok;
}

export async function remove(name: string): Promise<number> {
  const host = await findHost(name);
  const { path, changed } = await (await import('../../hook/settings-file')).removeHooks(host);
  (await import('../../hook/request')).forgetSessions(host.name);
  stdout.text(`${changed ? 'Removed from' : 'Not installed in'} ${path}\n`);
  return EXIT.ok;
}

/** What the host runs. It exits 0 whatever happens, since a host may take another code as an order to go on. */
export async function run(name: string, optionsJson: string): Promise<number> {
  const controller = new AbortController();
  const restoreSignals = abortOnSignals(controller);
  const { signal } = controller;
  const { answerEvent } = await import('../../hook/answer');
  try {
    const input = await readStream(process.stdin, 'stdin', MAX_EVENT_BYTES, { signal, warn: printWarning });
    if (isNested(process.env)) return EXIT.ok;
    // Each option is checked with the review.
    const options = parseJson(optionsJson);
    if (!isObject(options)) throw usageError("The hook's options are damaged.", 'Install it again.');
    stdout.json(await answerEvent(await findHost(name), asObject(parseJson(input.toString())), options, signal));
  } catch (error) {
    stdout.json(notReviewed(toFailure(error)));
  } finally {
    restoreSignals();
  }
  return EXIT.ok;
}
