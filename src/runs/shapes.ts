import * as z from 'zod/mini';
import type { Job } from '../core/job';
import { callLabelSchema, outcomeShape, recordedCallSchema } from '../core/shapes';

export const savedCallSchema = z.extend(recordedCallSchema, {
  /** What was asked, so that a retry can tell whether this call still answers it. */
  key: z.string(),
  /** False once a retry has replaced it. */
  current: z.boolean(),
});

export const stateSchema = z.object({
  ...outcomeShape,
  calls: z.array(savedCallSchema),
  /** The calls in progress. */
  active: z.array(z.extend(callLabelSchema, { startedAt: z.optional(z.string()) })),
  /** The checks of this try, in order. `passed` is missing from the one in progress. */
  checks: z.optional(
    z.array(
      z.object({
        seat: z.nullable(z.string()),
        test: z.optional(z.string()),
        startedAt: z.string(),
        passed: z.optional(z.nullable(z.boolean())),
      }),
    ),
  ),
  /** The kind's work could be saved nowhere, so only this process has it. */
  workUnsaved: z.optional(z.boolean()),
  /** The number of the signal that stopped it. */
  signal: z.optional(z.number()),
  outputFailed: z.optional(z.boolean()),
  /** Input came after the job was made without it, so no retry can make the run whole. */
  inputLost: z.optional(z.boolean()),
});

/** What one kind of job saves. */
export interface KindShapes {
  job: z.ZodMiniType<Job>;
  /** The fields that it adds to the state and to the result. */
  result?: z.ZodMiniObject;
  /** The fields that it adds to the state alone. */
  state?: z.ZodMiniObject;
  /** Fills in what an earlier release did not save. It is given a run that has passed the shapes above. */
  upgrade?(run: { job: Job; state: object; startedAt: string }): void;
}
