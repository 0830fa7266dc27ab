import { describeDirectory } from '../config/paths';
import { messageOf } from '../core/errors';
import type { RunEvent } from '../core/events';
import { asObject, asString } from '../core/json';
import type { RunResult } from '../core/result';
import { refusedResult, resultOf } from '../runs/run';
import { checkOptions } from './option-schemas';
import { prepareJob } from './prepare';
import type { Request } from './request';
import { refusalOf, startJob } from './start';

/** A request from a program in, a result out, whatever happens. */
export async function submit(request: Request): Promise<RunResult> {
  const warnings: string[] = [];
  let listenerFault: string | undefined;
  let signal: AbortSignal | undefined;
  try {
    checkOptions(request.kind, request.options);
    signal = request.options.signal;
    // A listener that throws must not cost an answer or leave an agent running.
    const noteFault = (error: unknown): void => {
      listenerFault ??= `onEvent threw: ${messageOf(error)}`;
    };
    const onEvent = (event: RunEvent): void => {
      try {
        const returned: unknown = request.options.onEvent?.(event);
        if (returned instanceof Promise) returned.catch(noteFault);
      } catch (error) {
        noteFault(error);
      }
    };
    const options = { ...request.options, onEvent };
    const { run } = await startJob(await prepareJob({ ...request, options }, warnings), options);
    if (listenerFault) run.state.warnings.push(listenerFault);
    return resultOf(run);
  } catch (error) {
    const cwd = describeDirectory(asString(asObject(request.options).cwd));
    return refusedResult(request.kind, cwd, refusalOf(error, signal), warnings);
  }
}
