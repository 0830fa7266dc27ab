import * as z from 'zod/mini';
import { failureSchema, texts } from '../../core/shapes';
import type { Run } from '../../runs/run';
import type { KindShapes } from '../../runs/shapes';
import {
  type AttemptJob,
  attemptJobSchema,
  attemptResultSchema,
  attemptStateSchema,
  checkSchema,
  verdictSchema,
} from '../attempt/saved';
import { findingSchema, lookSchema, patchLookSchema } from '../review/saved';

/** These are optional because a review's findings, which lack them, are published under the same name. */
const fixFindingSchema = z.extend(findingSchema, {
  /** As the review gave it. One that the patch brought in is numbered on from there. */
  number: z.optional(z.number()),
  outcome: z.optional(z.enum(['fixed', 'open'])),
  /** The fixer's reason for leaving it. */
  declined: z.optional(z.string()),
  /** The fixer's test for it. A verdict is null if the command could not start. */
  test: z.optional(z.object({ command: z.string(), before: verdictSchema, after: verdictSchema })),
  /** The patch does not change its file, or nothing at or near its line. */
  untouched: z.optional(z.enum(['file', 'line'])),
  /** What each reviewer said of it, on seeing the patch. */
  reasons: z.optional(z.array(z.object({ seat: z.string(), status: z.string(), reason: z.string() }))),
});

/** One command, run on the patch's test files alone and on the whole patch. */
const testRunSchema = z.object({ command: z.string(), before: checkSchema, after: checkSchema });

const fixJobSchema = z.extend(attemptJobSchema, {
  kind: z.literal('fix'),
  /** The review, with the change widened to take in the working tree. */
  reviewed: z.extend(lookSchema, { id: z.string() }),
  /** What the user's index has beyond the starting commit. */
  staged: texts,
  chosen: z.array(fixFindingSchema),
  apply: z.boolean(),
  /** Whether the fixer is asked for tests. */
  runsTests: z.optional(z.boolean()),
  /** Without a check, the test command that the project's files suggest. */
  suggestedCheck: z.optional(z.string()),
  /** Why the review may have missed findings. */
  reviewFailure: z.optional(failureSchema),
});

const resultSchema = z.extend(attemptResultSchema, { findings: z.array(fixFindingSchema), applied: z.boolean() });

/** The attempt of one round. Once it has a winner, no retry changes that. */
const trySchema = z.partial(
  z.extend(attemptResultSchema, { ...attemptStateSchema.shape, tests: z.array(testRunSchema) }),
);

/** An attempt's own fields show the patch that counts. */
const stateSchema = z.extend(attemptStateSchema, {
  tries: z.array(trySchema),
  /** The one whose patch counts. */
  round: z.optional(z.number()),
  secondLook: z.nullable(patchLookSchema),
});

export type FixFinding = z.infer<typeof fixFindingSchema>;
export type FixJob = z.infer<typeof fixJobSchema>;
export type TestRun = z.infer<typeof testRunSchema>;
export type Try = z.infer<typeof trySchema>;
export type FixResult = z.infer<typeof resultSchema>;
export type FixFields = FixResult & z.infer<typeof stateSchema>;
export type FixRun = Run<FixJob, FixFields>;

export const FIX_SHAPES: KindShapes = { job: fixJobSchema, result: resultSchema, state: stateSchema };

export const asAttempt = (job: FixJob): AttemptJob => ({ ...job, kind: 'attempt', rounds: 1 });
