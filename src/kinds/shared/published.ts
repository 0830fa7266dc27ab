import type { Job } from '../../core/job';
import { redactorFor } from '../../secrets/redactor';

/** A document is made to be passed on, so its keys are masked, also those that the user typed or an earlier release saved. */
export const published =
  <Saved extends { job: Job }>(render: (run: Saved) => string): ((run: Saved) => string) =>
  (run: Saved): string =>
    redactorFor(run.job).content(render(run));
