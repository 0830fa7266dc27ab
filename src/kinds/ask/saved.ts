import * as z from 'zod/mini';
import { jobSchema, sessionSchema } from '../../core/shapes';
import type { KindShapes } from '../../runs/shapes';
import { citationFieldsSchema } from '../shared/citations/saved';

/** The answer is empty if none came. */
const exchangeSchema = z.object({ prompt: z.string(), answer: z.string(), profile: z.optional(z.string()) });

export const askJobSchema = z.extend(jobSchema, {
  kind: z.literal('ask'),
  prompt: z.string(),
  session: z.nullable(sessionSchema),
  schema: z.nullable(z.record(z.string(), z.unknown())),
  /** What a follow-up replays to an agent that has no session. */
  earlier: z.array(exchangeSchema),
  /** What the resumed session holds, in case another agent takes over. */
  thread: z.optional(z.array(exchangeSchema)),
});

export type QuestionAndAnswer = z.infer<typeof exchangeSchema>;
export type AskJob = z.infer<typeof askJobSchema>;

export const ASK_SHAPES: KindShapes = { job: askJobSchema, result: citationFieldsSchema };
