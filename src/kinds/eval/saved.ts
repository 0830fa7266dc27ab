import * as z from 'zod/mini';
import { groupJobSchema, numberOrNull, seatSchema, textOrNull, texts, usageSchema } from '../../core/shapes';
import type { Run } from '../../runs/run';
import type { KindShapes } from '../../runs/shapes';
import { findingSchema, reviewSpecSchema } from '../review/saved';

export const SOURCES = ['named', 'blame', 'manual'] as const;

const bugSchema = z.object({ fix: z.string(), source: z.enum(SOURCES), summary: z.string() });
const caseSchema = z.object({ commit: z.string(), bugs: z.array(bugSchema) });

const preparedBugSchema = z.extend(bugSchema, { change: reviewSpecSchema });

/** A case with the change of its commit, and of each fix. */
const preparedSchema = z.object({
  commit: z.string(),
  subject: z.string(),
  review: reviewSpecSchema,
  bugs: z.array(preparedBugSchema),
});

const judgedBugSchema = z.extend(bugSchema, {
  /** Null until the judge has answered. */
  screen: z.nullable(z.object({ real: z.boolean(), reason: z.string() })),
  /** Null unless its case was compared. `matches` are the ids of findings. */
  verdict: z.nullable(z.object({ caughtBy: texts, matches: texts, reason: z.string() })),
});

const judgedSchema = z.object({
  commit: z.string(),
  subject: z.string(),
  /** Only a case that was `compared` counts. */
  status: z.enum(['waiting', 'dropped', 'failed', 'compared']),
  /** Why it was dropped, or failed. */
  reason: textOrNull,
  bugs: z.array(judgedBugSchema),
  reviews: z.array(z.object({ seat: z.string(), findings: z.array(findingSchema), usage: usageSchema })),
  /** How many of its findings were not judged, since it left the comparison. They count for no seat. */
  notJudged: z.optional(z.number()),
});

const scoreSchema = z.object({
  seats: texts,
  caught: z.number(),
  of: z.number(),
  /** The 95% Wilson interval, as two fractions. */
  interval: z.array(z.number()),
  /** The bugs that no seat outside this row caught. */
  only: z.array(z.object({ commit: z.string(), fix: z.string() })),
  /** They match no known bug, and may be right all the same. */
  otherFindings: z.number(),
  /** Of the reviews that count. Both are sums of what was reported. */
  tokens: numberOrNull,
  costUsd: numberOrNull,
  /** The seats that did not report them. */
  uncounted: texts,
  unpriced: texts,
});

const fieldsSchema = z.object({ cases: z.array(judgedSchema), scores: z.array(scoreSchema), best: textOrNull });

/** Where the next cases come from: the history as it was at the start, or the rest of a file. */
const furtherSchema = z.union([
  z.object({ head: z.string(), since: z.number() }),
  z.object({ cases: z.array(caseSchema) }),
]);

/** What it takes to replace a dropped case, until `limit` are left. */
const reserveSchema = z.object({
  limit: z.number(),
  further: furtherSchema,
  exclude: z.optional(texts),
  configuredExcludes: texts,
  noRules: z.optional(z.boolean()),
});

/** The cases that took the place of dropped ones. Each try reads them anew. */
const stateSchema = z.object({ replacements: z.optional(z.array(preparedSchema)) });

const evalJobSchema = z.extend(groupJobSchema, {
  kind: z.literal('eval'),
  focus: z.string(),
  judge: seatSchema,
  cases: z.array(preparedSchema),
  /** The cases that `review` could not take whole. They are listed, and cost no call. */
  unfit: z.array(judgedSchema),
  reserve: z.optional(reserveSchema),
  /** The folders that hold later commits, and the seats from which they are hidden. */
  hiding: z.object({ folders: texts, seats: texts }),
});

export type Bug = z.infer<typeof bugSchema>;
export type Case = z.infer<typeof caseSchema>;
export type PreparedBug = z.infer<typeof preparedBugSchema>;
export type PreparedCase = z.infer<typeof preparedSchema>;
export type JudgedBug = z.infer<typeof judgedBugSchema>;
export type JudgedCase = z.infer<typeof judgedSchema>;
export type SeatReview = JudgedCase['reviews'][number];
export type Score = z.infer<typeof scoreSchema>;
export type EvalFields = z.infer<typeof fieldsSchema>;
export type EvalJob = z.infer<typeof evalJobSchema>;
export type Further = z.infer<typeof furtherSchema>;
export type EvalState = EvalFields & z.infer<typeof stateSchema>;
export type EvalRun = Run<EvalJob, EvalState>;

export const EVAL_SHAPES: KindShapes = { job: evalJobSchema, result: fieldsSchema, state: stateSchema };

/** A case on which nothing has been done yet. */
export const waiting = ({ commit, subject, bugs }: Case & { subject: string }): JudgedCase => ({
  commit,
  subject,
  status: 'waiting',
  reason: null,
  bugs: bugs.map(({ fix, source, summary }) => ({ fix, source, summary, screen: null, verdict: null })),
  reviews: [],
});
