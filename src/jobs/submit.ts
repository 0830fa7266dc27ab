import { resolvePath } from '../config/paths';
import type { RunResult } from '../core/result';
import { refusedResult, resultOf } from '../runs/run';
import { prepareJob } from './prepare';
import type { Request } from './request';
import { refusalOf, startJob } from './start';

/** A request in, a result out, whatever happens. */
export async function submit(request: Request, check?: () => void): Promise<RunResult> {
  const warnings: string[] = [];
  const { options, kind } = request;
  try {
    check?.();
    return resultOf((await startJob(await prepareJob(request, warnings), options)).run);
  } catch (error) {
    return refusedResult(kind, resolvePath(options.cwd ?? '.'), refusalOf(error, options.signal), warnings);
  }
}
