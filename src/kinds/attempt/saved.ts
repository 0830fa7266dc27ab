import * as z from 'zod/mini';
import { agentSchema, failureSchema, groupJobSchema, textOrNull } from '../../core/shapes';
import { changesSchema, workingTreeSchema } from '../../git/shapes';
import type { KindShapes } from '../../runs/shapes';

const attemptJobSchema = z.extend(groupJobSchema, {
  kind: z.literal('attempt'),
  task: z.string(),
  start: workingTreeSchema,
  setup: textOrNull,
  check: textOrNull,
  checkTimeoutMs: z.number(),
  unsandboxedCheck: z.boolean(),
  rounds: z.number(),
  judged: z.boolean(),
  /** Null means the first seat that finished. */
  judge: z.nullable(agentSchema),
  /** Decides the labels that the judge sees. */
  seed: z.number(),
});

const checkSchema = z.object({
  passed: z.boolean(),
  output: z.string(),
  /** Null if it was stopped, or ended by a signal. */
  exitCode: z.optional(z.nullable(z.number())),
  cannotStart: z.optional(z.boolean()),
});

/** One call of a seat, and the copy as it left it. */
const goSchema = z.object({
  /** One for each round so far. A call is taken from the saved run only together with the patch that it made. */
  tickets: z.array(z.string()),
  changes: changesSchema,
  /** What the seat said of it. */
  account: z.string(),
  check: z.nullable(checkSchema),
});

const workSchema = z.object({
  seat: z.string(),
  /** The last go that the seat saw through. */
  finished: z.nullable(goSchema),
  /** What a later go had done when it failed. */
  unfinished: z.nullable(goSchema),
  error: z.nullable(failureSchema),
});

const stateSchema = z.object({ work: z.array(workSchema), untouched: z.nullable(checkSchema) });

const verdict = z.nullable(z.enum(['passed', 'failed']));

const resultSchema = z.object({
  winner: textOrNull,
  attempts: z.array(
    z.object({
      seat: z.string(),
      status: z.enum(['ok', 'failed', 'timeout', 'cancelled', 'running']),
      files: z.array(z.string()),
      additions: z.number(),
      deletions: z.number(),
      check: verdict,
      checkOutput: textOrNull,
      editedTests: z.array(z.string()),
      error: z.nullable(failureSchema),
    }),
  ),
  checkBefore: verdict,
});

export type AttemptJob = z.infer<typeof attemptJobSchema>;
export type Check = z.infer<typeof checkSchema>;
export type Go = z.infer<typeof goSchema>;
export type Work = z.infer<typeof workSchema>;
export type AttemptResult = z.infer<typeof resultSchema>;
export type AttemptFields = AttemptResult & z.infer<typeof stateSchema>;

export const ATTEMPT_SHAPES: KindShapes = { job: attemptJobSchema, result: resultSchema, state: stateSchema };
