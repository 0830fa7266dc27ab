import { errorMessage } from '../core/errors';
import type { RunEvent } from '../core/events';
import { asObject, asString } from '../core/json';
import { describeDirectory } from '../files/paths';
import type { JobOptions } from '../kinds/shared/options';
import type { CommandLine } from '../kinds/shared/preparation';
import { checkOptions } from './check-options';
import { type KnownKind, loadKind } from './kinds';
import { prepareJob } from './prepare';
import { type RunResult, refusedResult, runResult } from './result';
import { explainRefusal, startJob } from './start';

/** A request from a program in, a result out, whatever happens. */
export async function submit(kind: KnownKind, given: JobOptions, line: CommandLine = {}): Promise<RunResult> {
  const warnings: string[] = [];
  let listenerFault: string | undefined;
  let signal: AbortSignal | undefined;
  try {
    checkOptions(kind, given);
    signal = given.signal;
    // A listener that throws must not cost an answer or leave an agent running.
    const noteFault = (error: unknown): void => {
      listenerFault ??= `onEvent threw: ${errorMessage(error)}`;
    };
    const onEvent = (event: RunEvent): void => {
      try {
        const returned: unknown = given.onEvent?.(event);
        if (returned instanceof Promise) returned.catch(noteFault);
      } catch (error) {
        noteFault(error);
      }
    };
    const options = { ...given, onEvent };
    const loaded = await loadKind(kind);
    const { run } = await startJob(loaded, await prepareJob(loaded, options, line, warnings), options);
    if (listenerFault) run.state.warnings.push(listenerFault);
    await loaded.noteShown?.(run, run.job.cwd);
    return runResult(kind, run);
  } catch (error) {
    const cwd = describeDirectory(asString(asObject(given).cwd));
    return refusedResult(kind, cwd, explainRefusal(error, signal), warnings);
  }
}
