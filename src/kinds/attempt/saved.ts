import * as z from 'zod/mini';
import { agentSchema, failureSchema, groupJobSchema, textOrNull } from '../../core/shapes';
import { changesSchema, workingTreeSchema } from '../../git/shapes';
import type { KindShapes } from '../../runs/shapes';

export const attemptJobSchema = z.extend(groupJobSchema, {
  kind: z.literal('attempt'),
  task: z.string(),
  start: workingTreeSchema,
  setup: textOrNull,
  /** The set-up was not the user's choice, so it runs where the check does. */
  sandboxedSetup: z.optional(z.boolean()),
  check: textOrNull,
  checkTimeoutMs: z.number(),
  unsandboxedCheck: z.boolean(),
  /** An earlier release saved none, and its checks had the network. */
  allowNetwork: z.optional(z.boolean()),
  rounds: z.number(),
  judged: z.boolean(),
  /** Null means the first seat that finished. */
  judge: z.nullable(agentSchema),
  /** Decides the labels that the judge sees. */
  seed: z.number(),
});

export const checkSchema = z.object({
  passed: z.boolean(),
  output: z.string(),
  /** Null if it was stopped, or ended by a signal. */
  exitCode: z.optional(z.nullable(z.number())),
  cannotStart: z.optional(z.boolean()),
  /** What it ran without, from the top of the project. */
  oldBuilds: z.optional(z.array(z.string())),
  /** It passed, but failed once these tests, or files that run them, were as they had been. */
  bentBy: z.optional(z.array(z.string())),
  /** What it printed then. */
  bentOutput: z.optional(z.string()),
});

/** One call of a seat, and the copy as it left it. */
const roundSchema = z.object({
  /** The id of each round's call so far. A call is taken from the saved run only together with the patch that it made. */
  tickets: z.array(z.string()),
  changes: changesSchema,
  /** What the seat said of it. */
  account: z.string(),
  check: z.nullable(checkSchema),
  /** The warnings about it, which a retry repeats. */
  cautions: z.optional(z.array(z.string())),
});

const workSchema = z.object({
  seat: z.string(),
  /** The last round that the seat saw through. */
  finished: z.nullable(roundSchema),
  /** What a later round had done when it failed. */
  unfinished: z.nullable(roundSchema),
  error: z.nullable(failureSchema),
});

const rulingSchema = z.object({
  winner: z.string(),
  reason: z.string(),
  /** The ids of the patches that the judge could choose. */
  among: z.array(z.string()),
});

export const attemptStateSchema = z.object({
  work: z.array(workSchema),
  untouched: z.nullable(checkSchema),
  rulings: z.optional(z.array(rulingSchema)),
  /** This try checks the saved patches, and calls no seat. */
  checkOnly: z.optional(z.boolean()),
});

export const verdictSchema = z.nullable(z.enum(['passed', 'failed']));

export const attemptResultSchema = z.object({
  winner: textOrNull,
  attempts: z.array(
    z.object({
      seat: z.string(),
      status: z.enum(['ok', 'failed', 'timeout', 'cancelled', 'running']),
      files: z.array(z.string()),
      additions: z.number(),
      deletions: z.number(),
      check: verdictSchema,
      checkOutput: textOrNull,
      editedTests: z.array(z.string()),
      passesOnlyWithChanged: z.optional(z.array(z.string())),
      error: z.nullable(failureSchema),
      /** Only from `runs show`: `runs apply` has written this patch since. */
      applied: z.optional(z.boolean()),
    }),
  ),
  checkBefore: verdictSchema,
});

export type AttemptJob = z.infer<typeof attemptJobSchema>;
export type Check = z.infer<typeof checkSchema>;
export type Round = z.infer<typeof roundSchema>;
export type Ruling = z.infer<typeof rulingSchema>;
export type Work = z.infer<typeof workSchema>;
export type AttemptResult = z.infer<typeof attemptResultSchema>;
export type AttemptFields = AttemptResult & z.infer<typeof attemptStateSchema>;

export const ATTEMPT_SHAPES: KindShapes = {
  job: attemptJobSchema,
  result: attemptResultSchema,
  state: attemptStateSchema,
};
