import * as z from 'zod/mini';
import { ERROR_CODES } from '../core/errors';
import {
  ACCESS_MODES,
  CALL_STATUSES,
  RUN_KINDS,
  RUN_STATUSES,
  type RunResult,
  SEVERITIES,
  STEPS,
} from '../core/result';

const textOrNull = z.nullable(z.string());
const numberOrNull = z.nullable(z.number());

const failureSchema = z.object({ code: z.enum(ERROR_CODES), message: z.string(), hint: z.string() });

export const usageSchema = z.object({ inputTokens: numberOrNull, outputTokens: numberOrNull, costUsd: numberOrNull });

export const callLabelSchema = z.object({ seat: z.string(), step: z.enum(STEPS), round: z.number() });

export const callSchema = z.extend(callLabelSchema, {
  profile: z.string(),
  provider: z.string(),
  model: textOrNull,
  access: z.enum(ACCESS_MODES),
  status: z.enum(CALL_STATUSES),
  text: z.string(),
  error: z.nullable(failureSchema),
  sessionId: textOrNull,
  durationMs: z.number(),
  usage: usageSchema,
});

const findingSchema = z.object({
  severity: z.enum(SEVERITIES),
  title: z.string(),
  explanation: z.string(),
  suggestion: textOrNull,
  file: textOrNull,
  line: numberOrNull,
  endLine: numberOrNull,
  quote: textOrNull,
  located: z.boolean(),
  seats: z.array(z.string()),
});

/** What a result shares with a run's saved state. */
export const outcomeShape = {
  status: z.enum(RUN_STATUSES),
  answer: textOrNull,
  error: z.nullable(failureSchema),
  warnings: z.array(z.string()),
  findings: z.optional(z.array(findingSchema)),
  skipped: z.optional(z.array(z.object({ file: z.string(), reason: z.string() }))),
};

export const resultSchema = z.object({
  version: z.literal(1),
  id: textOrNull,
  kind: z.enum(RUN_KINDS),
  cwd: z.string(),
  startedAt: z.string(),
  ...outcomeShape,
  calls: z.array(callSchema),
}) satisfies z.ZodMiniType<RunResult>;
