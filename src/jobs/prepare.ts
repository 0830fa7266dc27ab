import type { Job } from '../runs/run';
import { prepareBasis } from './basis';
import { prepareAsk } from './prepare-ask';
import type { Request } from './request';

/** Turns a request into a job, or throws a Refusal. No model is called. */
export async function prepareJob(request: Request, warnings: string[]): Promise<Job> {
  const { signal, onEvent } = request.options;
  const warn = (message: string): void => {
    warnings.push(message);
    onEvent?.({ type: 'warning', message });
  };
  const basis = await prepareBasis(request, { warn, notice: request.notice, signal });
  const job =
    request.kind === 'ask'
      ? await prepareAsk(request.options, basis)
      : request.kind === 'review'
        ? await (await import('./prepare-review')).prepareReviewJob(request.options, basis)
        : await (await import('./prepare-council')).prepareCouncil(request.kind, request.options, basis);
  return { ...job, warnings };
}
